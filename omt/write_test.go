package omt_test

import (
	"strings"
	"testing"
)

func TestXMLReadsBackAsTheSameModel(t *testing.T) {
	text := must(load(`<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
<objects><objectClass><name>HLAobjectRoot</name><objectClass><name>R&amp;D</name>
<directedInteraction><name>Ping</name></directedInteraction>
<attribute><name>Load</name><dataType>Cargo</dataType><order>TimeStamp</order>
<dimensions><dimension>X</dimension></dimensions></attribute>
</objectClass></objectClass></objects>
<interactions><interactionClass><name>HLAinteractionRoot</name>
<interactionClass><name>Ping</name></interactionClass></interactionClass></interactions>
<dimensions><dimension><name>X</name><upperBound>9</upperBound><value>[1..3)</value></dimension></dimensions>
<switches><autoProvide isEnabled="true"/></switches>
<dataTypes><variantRecordDataTypes><variantRecordData><name>Cargo</name><discriminant>Full</discriminant><dataType>HLAboolean</dataType>
<alternative><enumerator>HLAtrue</enumerator><name>Mass</name><dataType>HLAfloat64BE</dataType></alternative>
<encoding>HLAvariantRecord</encoding></variantRecordData></variantRecordDataTypes></dataTypes></objectModel>`)).XML()
	for _, want := range []string{
		"R&amp;D", "HLAinteractionRoot.Ping", "[1..3)", `<autoProvide isEnabled="true"/>`,
		"<name>Mass</name>", "HLAreportFederateLost",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the XML lacks %s", want)
		}
	}
	if must(load(text)).XML() != text {
		t.Error("the XML changed when it was read and written again")
	}
}
