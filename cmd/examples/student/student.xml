<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>FoodFight</name>
    <type>FOM</type>
    <description>A student whose state a microservice recalculates.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Student_microService</name>
        <attribute><name>addr_CalculateStudent</name><dataType>HLAunicodeString</dataType><order>TimeStamp</order></attribute>
        <attribute><name>in_LunchMoney</name><dataType>Amount</dataType><order>TimeStamp</order></attribute>
        <attribute><name>in_AmmoAmount</name><dataType>Amount</dataType><order>TimeStamp</order></attribute>
        <attribute><name>in_Cleanliness</name><dataType>Amount</dataType><order>TimeStamp</order></attribute>
        <attribute><name>out_LunchMoney</name><dataType>Amount</dataType><order>TimeStamp</order></attribute>
        <attribute><name>out_AmmoAmount</name><dataType>Amount</dataType><order>TimeStamp</order></attribute>
        <attribute><name>out_Cleanliness</name><dataType>Amount</dataType><order>TimeStamp</order></attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>Amount</name><representation>HLAinteger32BE</representation></simpleData>
    </simpleDataTypes>
  </dataTypes>
</objectModel>
