<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification><name>meshrti bench</name><type>FOM</type><version>1</version></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Node</name>
        <attribute><name>Payload</name><dataType>HLAopaqueData</dataType><transportation>HLAreliable</transportation><order>TimeStamp</order></attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>Done</name><transportation>HLAreliable</transportation><order>Receive</order>
        <parameter><name>Note</name><dataType>HLAopaqueData</dataType></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
