<?xml version="1.0" encoding="UTF-8"?>
<!-- Names that clash or are no identifiers, and text that would be code outside a comment. -->
<objectModel DTDversion="1516.2">
  <objects>
    <objectClass name="Sea" semantics="*/ ends&#10;func init() { panic(1) }&#10;// +build never&#xFEFF; \">
      <attribute name="a-b" dataType="type" semantics="&#10;//go:generate false"/>
      <attribute name="a_b" dataType="HLAoctet"/>
      <attribute name="AB" dataType="Undefined"/>
      <attribute name="AppendMember" dataType="Sea"/>
      <attribute name="instanceName"/>
      <attribute name="sea" dataType="HLAtoken"/>
      <attribute name="&quot;); panic(`%d\" dataType="9 lives"/>
      <attribute name="速度" dataType="HLAfloat64LE"/>
      <attribute name="--" dataType="HLAboolean"/>
      <objectClass name="Drone"/>
    </objectClass>
    <objectClass name="Air"><objectClass name="Drone"/></objectClass>
    <objectClass name="SeaAttribute"/>
    <objectClass name="SeaClass"/>
    <objectClass name="ObjectClass"/>
    <objectClass name="fom"/>
  </objects>
  <interactions>
    <interactionClass name="Sea"><parameter name="string" dataType="struct"/></interactionClass>
  </interactions>
  <dataTypes>
    <enumeratedDataTypes>
      <enumeratedData name="type" representation="HLAunsignedInteger64BE">
        <enumerator name="func" values="18446744073709551615"/>
        <enumerator name="Func" values="1"/>
        <enumerator name="%s&quot;\" values="2"/>
      </enumeratedData>
      <enumeratedData name="Hollow" representation="HLAinteger32BE"/>
    </enumeratedDataTypes>
    <arrayDataTypes>
      <arrayData name="9 lives" dataType="Sea" cardinality="9" encoding="HLAfixedArray"/>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData name="Sea">
        <field name="AppendBinary" dataType="HLAoctet"/>
        <field name="write" dataType="type"/>
        <field name="Write" dataType="Hollow"/>
      </fixedRecordData>
    </fixedRecordDataTypes>
    <variantRecordDataTypes>
      <variantRecordData name="struct" discriminant="switch" dataType="type">
        <alternative enumerator="Func, %s&quot;\" name="switch" dataType="Sea"/>
      </variantRecordData>
      <variantRecordData name="union" dataType="Hollow"/>
    </variantRecordDataTypes>
  </dataTypes>
</objectModel>
