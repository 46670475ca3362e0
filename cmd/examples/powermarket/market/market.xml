<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>PowerMarket</name>
    <type>FOM</type>
    <description>Countries that trade power through an exchange run as a microservice.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Country_microService</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>addr_Exchange</name><dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The exchange, as FILE@OPERATION</semantics>
        </attribute>
        <attribute>
          <name>in_Hour</name><dataType>Count</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The hour, from 1</semantics>
        </attribute>
        <attribute>
          <name>in_Bus</name><dataType>Count</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>This country's bus, from 1</semantics>
        </attribute>
        <attribute>
          <name>in_Buses</name><dataType>Count</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The number of buses in the market</semantics>
        </attribute>
        <attribute>
          <name>in_L</name><dataType>Real</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Load in MW</semantics>
        </attribute>
        <attribute>
          <name>in_NG</name><dataType>Count</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The number of units</semantics>
        </attribute>
        <attribute>
          <name>in_Pg</name><dataType>Reals</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Each unit's bid in $/MWh</semantics>
        </attribute>
        <attribute>
          <name>in_Cg</name><dataType>Reals</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Each unit's capacity in MW</semantics>
        </attribute>
        <attribute>
          <name>in_To</name><dataType>Counts</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The far bus of each line that starts here</semantics>
        </attribute>
        <attribute>
          <name>in_Xij</name><dataType>Reals</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Each line's reactance, per unit</semantics>
        </attribute>
        <attribute>
          <name>in_PMij</name><dataType>Reals</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Each line's limit in MW, or infinity</semantics>
        </attribute>
        <attribute>
          <name>out_Hour</name><dataType>Count</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The hour that was cleared</semantics>
        </attribute>
        <attribute>
          <name>out_Ug</name><dataType>Reals</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Each unit's dispatch in MW</semantics>
        </attribute>
        <attribute>
          <name>out_Price</name><dataType>Real</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The cost in $/MWh of one more MW at this bus</semantics>
        </attribute>
        <attribute>
          <name>out_Cost</name><dataType>Real</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The cost in $ of this dispatch at its bids</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>Count</name><representation>HLAinteger32BE</representation></simpleData>
      <simpleData><name>Real</name><representation>HLAfloat64BE</representation></simpleData>
    </simpleDataTypes>
    <arrayDataTypes>
      <arrayData><name>Counts</name><dataType>Count</dataType><cardinality>Dynamic</cardinality><encoding>HLAvariableArray</encoding></arrayData>
      <arrayData><name>Reals</name><dataType>Real</dataType><cardinality>Dynamic</cardinality><encoding>HLAvariableArray</encoding></arrayData>
    </arrayDataTypes>
  </dataTypes>
</objectModel>
