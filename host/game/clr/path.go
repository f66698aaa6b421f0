package clr

import (
	"context"
	"strings"

	"vtlua/host/base/fault"
)

// Reads reports whether to follow a path such as Player.m_localPlayer.GetInventory.CountItems
// is only to read: each link is a field, a property or a query. Without a bridge
// to say which is which, only a path that the project's read_only names is.
func (c *Client) Reads(ctx context.Context, path string) (bool, error) {
	links := strings.Split(path, ".")
	last := len(links) - 1
	var value Value = Type("")
	for i, link := range links {
		on, isTarget := value.(Target)
		if value == nil {
			return false, fault.New(fault.Incomplete, "%s is null", strings.Join(links[:i], "."))
		} else if !isTarget {
			return false, nil
		}
		var err error
		value, err = c.Get(ctx, on, link)
		if method, isMethod := value.(*Method); isMethod {
			if reads := c.isQuery(method.owners, link); !reads || i == last {
				return reads, nil
			}
			var results []Value
			results, err = c.Call(ctx, on, method, nil)
			value = append(results, nil)[0]
		}
		if fault.Is(err, fault.Invalid, fault.Refused) {
			return c.declared(path), nil
		} else if err != nil {
			return false, err
		}
	}
	return true, nil
}
