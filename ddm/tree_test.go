package ddm

import "testing"

func depthOf(n *node[int]) int {
	if n.leaf != nil {
		return 0
	}
	return 1 + max(depthOf(n.children[0]), depthOf(n.children[1]))
}

func TestALargeTreeGrowsWithoutBeingRebuiltWhole(t *testing.T) {
	const keys = 4 * mostRebuilt
	point := func(i int) Region { return Region{{{Lower: uint64(i)}}} }
	var index Index[int]
	var first *node[int]
	// Sorted keys are what makes a tree lopsided soonest.
	for key := range keys {
		index.Set(&Item[int]{Value: key}, point(key))
		if key == mostRebuilt {
			first = index.trees[0].root.children[0]
		}
	}
	root := index.trees[0].root
	if root.children[0] != first {
		t.Error("the root was rebuilt")
	}
	if depthOf(root) > 64 {
		t.Errorf("the tree is %d levels deep", depthOf(root))
	}
	for key := 0; key < keys; key += 1000 {
		got := index.Overlapping(point(key), nil)
		if len(got) != 1 || got[0] != key {
			t.Fatalf("point %d has the keys %v", key, got)
		}
	}
}

func TestASearchPassesOverTreesOfOtherDimensions(t *testing.T) {
	along := func(d int) Region { return Region{{{Dimension: Dimension(d)}}} }
	var index Index[int]
	items := make([]Item[int], 100)
	for d := range items {
		index.Set(&items[d], along(d))
	}
	index.Delete(&items[0])
	searched := len(index.treesSharing(along(7)[0]))
	if searched != 1 {
		t.Errorf("%d trees are searched", searched)
	}
}
