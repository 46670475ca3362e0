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

// reference is the loop in one process.
type reference struct {
	plant      Plant
	controller Controller
	law        pid
}

// step runs a frame, in which both sides act on what the other sent in the one before.
func (r *reference) step(frame int64) Plant {
	r.plant, r.controller = move(r.plant, r.controller), r.law.control(frame, r.plant)
	return r.plant
}
