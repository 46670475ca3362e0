package objects

import "github.com/meshrti/meshrti/omt"

// List returns up to most of the objects that federates registered, and how many there are.
func (p *Part) List(most int) (list []*Object, total int) {
	for class, s := range p.byClass {
		if len(s.objects) == 0 || class != int(rootClass) && p.bus.Model.ObjectClasses[class-1].Management {
			continue
		}
		total += len(s.objects) - s.unfiled
		for _, o := range s.objects {
			if len(list) == most {
				break
			}
			if !o.unfiled && !o.removed {
				list = append(list, o)
			}
		}
	}
	return list, total
}

const rootClass omt.ObjectClassHandle = 1
