<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification><name>Rig</name><type>FOM</type><version>1</version></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Plant</name>
        <attribute>
          <name>Position</name><dataType>HLAfloat64BE</dataType><transportation>HLAreliable</transportation><order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>Velocity</name><dataType>HLAfloat64BE</dataType><transportation>HLAreliable</transportation><order>TimeStamp</order>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Controller</name>
        <attribute>
          <name>Force</name><dataType>HLAfloat64BE</dataType><transportation>HLAreliable</transportation><order>TimeStamp</order>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
