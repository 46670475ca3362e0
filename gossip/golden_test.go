package gossip

import (
	"encoding/hex"
	"go/ast"
	"go/parser"
	"go/token"
	"net/netip"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const theRule = `Peers of earlier builds depend on this. Read "Adding to the wire" in docs/formats.md.`

// fromHex decodes bytes whose fields are set apart by spaces.
func fromHex(t *testing.T, text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTheGoldenBeaconsAreProducedAndRead(t *testing.T) {
	const (
		// The header has the magic, the domain, the sender and the version.
		header = "4d525442 e585db02b2c22ee5 0102030405060708 02"
		// After its kind, a body has the sequence number, the seed's number and two addresses.
		fields = " 0000000000000009 0003 0a000001 1000 0a000001 2000 "
		// This is a goodbye as it travels: the header, a random nonce, the sealed body and the tag.
		sealedGoodbye = header + " 023b28f92a950567d64020e4 48d29296d72a537f944b2fbb968ebd4ed8f07a45a01b36 " +
			"2bc2d00a6ef814f4424d60ca4fb8f09f"
	)
	known := filter{bits: make([]byte, 8), salt: 9}
	known.add(0x1122334455667788)
	address := appendAddr(nil, netip.MustParseAddrPort("10.0.0.2:8192"))
	question := questionPayload(5, 6)
	samples := []struct {
		kind    beaconKind
		payload []byte
		body    string
	}{
		{kind: hello, payload: known.bits, body: "01" + fields + "0000108000000400"},
		{kind: answer, body: "02" + fields},
		{kind: seedHello, payload: known.bits, body: "03" + fields + "0000108000000400"},
		{kind: introduction, payload: address, body: "04" + fields + "0a000002 2000"},
		{kind: goodbye, body: "05" + fields},
		{kind: earlyIntroduction, payload: address, body: "06" + fields + "0a000002 2000"},
		{kind: reflection, payload: address, body: "07" + fields + "0a000002 2000"},
		{kind: rollCall, body: "08" + fields},
		{kind: present, body: "09" + fields},
		{kind: areYouBusy, payload: question, body: "10" + fields + "0000000000000005 0000000000000006"},
		{kind: areYouAlive, payload: question, body: "11" + fields + "0000000000000005 0000000000000006"},
		{kind: iAm, payload: question, body: "12" + fields + "0000000000000005 0000000000000006"},
	}
	requireSamples(t, "beaconKind", len(samples))

	k, err := deriveKeys([32]byte{1, 2, 3}, "lab")
	if err != nil {
		t.Fatal(err)
	}
	from := contact{
		id:   0x0102030405060708,
		data: netip.MustParseAddrPort("10.0.0.1:4096"), gossip: netip.MustParseAddrPort("10.0.0.1:8192"),
	}
	for _, sample := range samples {
		want := beacon{from: from, kind: sample.kind, sequence: 9, seed: 3, payload: append([]byte{}, sample.payload...)}
		packet := k.seal(want)
		body, err := k.beacon.Open(nil, nil, packet[headerSize:], fromHex(t, header))
		if err != nil || string(body) != string(fromHex(t, sample.body)) {
			t.Errorf("the beacon is %x with the body %x, and its body was %s. %s", packet, body, sample.body, theRule)
		}

		golden := k.beacon.Seal(fromHex(t, header), nil, fromHex(t, sample.body), fromHex(t, header))
		if sample.kind == goodbye {
			golden = fromHex(t, sealedGoodbye)
		}
		got, err := k.open(golden)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("the beacon %s reads as %v with the error %v. %s", sample.body, got, err, theRule)
		}
	}
}

func TestTheGoldenFramesAreProducedAndRead(t *testing.T) {
	// The frames follow each other on one connection. Each is its sealed fields, and then the tag.
	samples := []struct {
		frame  frame
		sealed string
	}{
		{frame: frame{kind: frameReady}, sealed: "1afdbed56a4717988915c4ebca40b0447057bb2b7c 2fc8c1b4ae3c75515c5936d2a460a29f"},
		{frame: frame{kind: frameReadyWithGaps}, sealed: "7496cb608eb048adfd41aef7e342ab5010dc3d42a3 004a82f0179a5c3288139836f37db61e"},
		{
			frame:  frame{kind: frameNote, note: Note{Execution: 1, Member: 2, Stamp: 3, Notice: true}},
			sealed: "608865f13b3cf3dacb9df07e9647d78adb96613ffb ec319d655436930e349b9ba3f9aea3cc",
		},
		{
			frame:  frame{kind: frameRead, note: Note{Execution: 1, Member: 2, Stamp: 3}},
			sealed: "badba1e1d56ba57675afdd1a3dcbfac6d1dbaddd74 1c74f3bd47506eca113d418099499c6c",
		},
		{frame: frame{kind: frameHeartbeat}, sealed: "2508f34474904400dca7737715e4ab3189f5d4d9d9 3d698edce19fe06bb07cc359c926cbf0"},
		{frame: frame{kind: frameRelease}, sealed: "fb379ad5aa1a36794068c5b9123359eee3e311e71b 6715edcad8fa6d3a7466a0a36cdb7c73"},
	}
	requireSamples(t, "frameKind", len(samples))

	var n Node
	sender, _, err := n.frameCiphers([]byte("call"), []byte("reply"))
	if err != nil {
		t.Fatal(err)
	}
	receiver := sender
	for _, sample := range samples {
		golden := fromHex(t, sample.sealed)
		produced := sender.seal(nil, sample.frame)
		if string(produced) != string(golden) {
			t.Errorf("the frame %v is %x. %s", sample.frame, produced, theRule)
		}
		got, err := receiver.open([frameSize]byte(golden))
		if err != nil || got != sample.frame {
			t.Errorf("the frame %v reads as %v with the error %v. %s", sample.frame, got, err, theRule)
		}
	}
}

// requireSamples fails unless there is a sample for each constant in the groups that start with one of the given type.
func requireSamples(t *testing.T, typeName string, samples int) {
	paths, _ := filepath.Glob("*.go") // The pattern is well formed.
	kinds := 0
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			group, isGroup := declaration.(*ast.GenDecl)
			if !isGroup || group.Tok != token.CONST {
				continue
			}
			firstType, isNamed := group.Specs[0].(*ast.ValueSpec).Type.(*ast.Ident)
			if isNamed && firstType.Name == typeName {
				kinds += len(group.Specs)
			}
		}
	}
	if kinds != samples {
		t.Errorf("there are %d constants of the type %s, and %d golden samples. %s", kinds, typeName, samples, theRule)
	}
}
