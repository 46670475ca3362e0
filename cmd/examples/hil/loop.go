package main

// frameRate is how many frames make a second. Logical time counts frames.
const frameRate = 1000

// move advances a mass on a spring and damper by one frame.
func move(p Plant, c Controller) Plant {
	const dt, stiffness, damping = 1.0 / frameRate, 40, 0.5
	p.Velocity += (c.Force - stiffness*p.Position - damping*p.Velocity) * dt
	p.Position += p.Velocity * dt
	return p
}

// pid steers the mass to a target that changes side every second.
type pid struct{ integral float64 }

func (c *pid) control(frame int64, p Plant) Controller {
	miss := float64(1-frame/frameRate%2*2) - p.Position
	c.integral += miss / frameRate
	return Controller{Force: 400*miss + 1500*c.integral - 35*p.Velocity}
}

// reference computes the loop in one process. In each frame, both sides act on what the other sent in the one before.
func reference(frames int64) (trajectory []Plant) {
	var plant Plant
	var controller Controller
	var law pid
	for frame := range frames {
		plant, controller = move(plant, controller), law.control(frame, plant)
		trajectory = append(trajectory, plant)
	}
	return trajectory
}
