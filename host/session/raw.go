package session

import (
	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/logs"
)

// ClientSpec is a session of one validated plan, which must be of mode unless
// that is "". worldUID says that an attached client is in that world already.
func ClientSpec(p *plan.Client, mode, worldUID string) (Spec, error) {
	spec := Spec{Client: &Side{Client: p, World: worldUID}}
	switch {
	case mode != "" && p.Mode != mode:
		return spec, fault.New(fault.Invalid, "the plan's mode is %s, not %s", p.Mode, mode).WithFix("call session.open, which follows the plan")
	case worldUID != "" && p.Owned():
		return spec, fault.New(fault.Invalid, "world_uid is for an attached client; an owned one starts at its menu")
	case worldUID != "":
		return spec, fault.At("world_uid", plan.CheckUID(worldUID))
	}
	return spec, nil
}

// ServerSpec is a session of one server plan: a plain value, or a JSON file's name.
func ServerSpec(source any) (Spec, error) {
	p, err := plan.ReadServer(source)
	if err != nil {
		return Spec{}, err
	}
	side := &Side{Server: p}
	if p.LogScan != nil {
		side.Rules, err = logs.Compile(p.LogScan)
	}
	return Spec{Server: side}, err
}
