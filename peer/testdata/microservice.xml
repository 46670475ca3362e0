<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Model_microService</name>
        <attribute><name>addr_Model</name><order>TimeStamp</order></attribute>
        <attribute><name>in_B</name><order>TimeStamp</order></attribute>
        <attribute><name>in_A</name><order>TimeStamp</order></attribute>
        <attribute><name>out_P</name><order>TimeStamp</order><dimensions><dimension>Zone</dimension></dimensions></attribute>
        <attribute><name>out_Q</name><order>TimeStamp</order></attribute>
        <attribute><name>Remark</name><order>TimeStamp</order></attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dimensions>
    <dimension><name>Zone</name><upperBound>100</upperBound></dimension>
  </dimensions>
</objectModel>
