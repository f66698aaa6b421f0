package world

import (
	"context"
	"fmt"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

// query is Call for a member that vtlua knows to leave the game as it is. The
// arguments are as cli_call takes them.
func query(ctx context.Context, a *console.Actor, member string, args ...any) (any, error) {
	reply, err := a.Exec(ctx, "cli_call", append([]any{console.Query, "--limit", maxItems, member}, args...)...)
	if err != nil {
		return nil, err
	}
	results, err := parseCall(reply.Lines)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// queryAs is query for a result of a known type.
func queryAs[T any](ctx context.Context, a *console.Actor, member string, args ...any) (T, error) {
	value, err := query(ctx, a, member, args...)
	result, ok := value.(T)
	if err == nil && !ok {
		err = fault.New(fault.Failed, "%s gave %.100v, which is not the kind of value that vtlua knows it for", member, fmt.Sprint(value))
	}
	return result, err
}

// queryList is the text of each item of a collection.
func queryList(ctx context.Context, a *console.Actor, member string) ([]string, error) {
	items, err := queryAs[[]any](ctx, a, member)
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return texts, err
}
