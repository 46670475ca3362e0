// Package sorted changes sets that are kept as sorted slices, in place and with little copying.
package sorted

import (
	"cmp"
	"slices"
)

// Has reports whether set has a value.
func Has[T cmp.Ordered](set []T, value T) bool {
	_, found := slices.BinarySearch(set, value)
	return found
}

// Missing returns those of values that set lacks, as a new set.
func Missing[T cmp.Ordered](set, values []T) (missing []T) {
	for _, value := range values {
		if !Has(set, value) {
			missing = append(missing, value)
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// Add adds values, which may be in any order. It moves each member of set at most once.
func Add[T cmp.Ordered](set, values []T) []T {
	added := Missing(set, values)
	end := len(set)
	set = append(set, added...)
	for i, value := range slices.Backward(added) {
		place, _ := slices.BinarySearch(set[:end], value)
		copy(set[place+i+1:], set[place:end])
		set[place+i] = value
		end = place
	}
	return set
}

// Remove takes out values, which may be in any order.
func Remove[T cmp.Ordered](set, values []T) []T {
	if len(values) > 1 {
		removed := slices.Sorted(slices.Values(values))
		return slices.DeleteFunc(set, func(value T) bool { return Has(removed, value) })
	}
	for _, value := range values {
		i, found := slices.BinarySearch(set, value)
		if found {
			set = DeleteAt(set, i)
		}
	}
	return set
}

// DeleteAt takes out one element by moving the shorter side, so that emptying a list from either end is linear.
func DeleteAt[S ~[]T, T any](list S, i int) S {
	if i >= len(list)/2 {
		return slices.Delete(list, i, i+1)
	}
	copy(list[1:], list[:i])
	clear(list[:1])
	return list[1:]
}
