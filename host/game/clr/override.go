package clr

import (
	"context"
	"slices"

	"vtlua/host/base/fault"
)

// override is a member that vtlua's own code has changed for a while.
type override struct {
	on   Target
	name string
	was  Value
}

// Override sets a field or a property until restore is called, or else until the test ends, however it ends.
// Meanwhile a second override of it does nothing, so a script can set it itself.
func (c *Client) Override(ctx context.Context, on Target, name string, value Value) (restore func(context.Context) error, err error) {
	same := func(o override) bool { return o.on == on && o.name == name }
	restore = func(ctx context.Context) error { return c.restore(ctx, same) }
	if slices.ContainsFunc(c.overrides, same) {
		return restore, nil
	}
	was, err := c.Get(ctx, on, name)
	if err != nil {
		return nil, err
	}
	c.overrides = append(c.overrides, override{on, name, was})
	return restore, c.Set(ctx, on, name, value)
}

// RestoreAll ends the overrides. It comes before EndTest, which releases their objects.
func (c *Client) RestoreAll(ctx context.Context) error {
	return c.restore(ctx, func(override) bool { return true })
}

func (c *Client) restore(ctx context.Context, chosen func(override) bool) error {
	for i := slices.IndexFunc(c.overrides, chosen); i >= 0; i = slices.IndexFunc(c.overrides, chosen) {
		o := c.overrides[i]
		// It is refused if the object is gone.
		if err := c.Set(ctx, o.on, o.name, o.was); err != nil && !fault.Is(err, fault.Refused) {
			return err
		}
		c.overrides = slices.Delete(c.overrides, i, i+1)
	}
	return nil
}
