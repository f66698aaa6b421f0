package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/secret"
)

// Command is a command that has ended, with its Reply or else its Err.
type Command struct {
	Text     string
	Reply    *Reply
	Err      error
	Duration time.Duration
	// Routine marks what would only crowd a step's last commands, such as a pin
	// check that held. The trace has it all the same.
	Routine bool
	// Read marks a command that changes nothing, and so may be one of many polls.
	Read bool
	// Own marks a command that vtlua composed, whose JSON is of less interest than what vtlua made of it.
	Own bool
}

// Reply is the game's answer as the trace holds it.
type Reply struct {
	Command   string // filled in by Record
	Ok        bool
	ErrorCode string
	Message   string
	Output    []string
}

// Exchange is the excerpt of a Command that is kept for people to read.
type Exchange struct {
	Actor   string
	Command string
	Answer  string // the reply's lines, or the error
	Ok      bool
	Seconds float64
	Times   int    // how many polls it stands for, of which it is the last; else 1
	Trace   string // the file that has it in full, from the evidence folder
	Folded  bool   // Answer is JSON that vtlua asked for and accepted
	read    bool
}

// appendExchange lets a poll replace the same one since the last mutation, so
// that a long wait does not push out the command that it waits for.
func appendExchange(tail []*Exchange, e Exchange) []*Exchange {
	for i := len(tail) - 1; e.read && i >= 0 && tail[i].read; i-- {
		if tail[i].Actor == e.Actor && tail[i].Command == e.Command {
			e.Times += tail[i].Times
			tail = slices.Concat(tail[:i], tail[i+1:]) // a copy, since results share the old one
			break
		}
	}
	return appendTail(tail, &e, tailCommands)
}

// Trace is the file of one actor's commands.
type Trace struct {
	report *Report
	actor  string
	name   string
	file   *File // nil if it could not be created, which has failed the run
}

// Trace starts a file such as "client-commands.jsonl". Finish closes it.
func (r *Report) Trace(actor, name string) *Trace {
	path := r.Reserve(name)
	file, _ := r.createAt(path)
	return &Trace{report: r, actor: actor, name: r.relative(path), file: file}
}

// Close may be called more than once.
func (t *Trace) Close() {
	if t.file != nil {
		_ = t.file.Close() // remembered
	}
}

type traceLine struct {
	UTC     string  `json:"utc"`
	Command string  `json:"command"`
	Reply   *Reply  `json:"reply,omitempty"`
	Error   string  `json:"error,omitempty"`
	Step    string  `json:"step,omitempty"`
	Seconds float64 `json:"seconds"`
}

// Record writes one line at once, and adds the command to the running steps.
func (t *Trace) Record(command Command) {
	r := t.report
	line := traceLine{
		UTC:     time.Now().UTC().Format("2006-01-02T15:04:05.0000000Z"),
		Command: command.Text, Seconds: seconds(command.Duration),
	}
	exchange := &Exchange{Actor: t.actor, Command: r.excerpt(command.Text), Seconds: line.Seconds, Times: 1, Trace: t.name, read: command.Read}
	if command.Reply != nil {
		line.Reply = withoutAddress(command.Text, *command.Reply)
		exchange.Ok, exchange.Answer = line.Reply.Ok, line.Reply.Message
		if len(line.Reply.Output) > 0 {
			exchange.Answer = strings.Join(line.Reply.Output, "\n")
		}
	}
	if command.Err != nil {
		line.Error = command.Err.Error()
		exchange.Ok, exchange.Answer = false, line.Error
	}
	exchange.Answer = r.excerpt(exchange.Answer)
	exchange.Folded = command.Own && exchange.Ok && strings.Contains(exchange.Answer, `{"`)

	r.mu.Lock()
	for _, step := range r.running {
		if !step.concerns(t.actor) {
			continue
		}
		line.Step = step.result.Name
		if !command.Routine {
			step.result.CommandCount++
			step.result.Commands = appendExchange(step.result.Commands, *exchange)
		}
	}
	r.mu.Unlock()

	if t.file != nil {
		text, _ := encode(redacted(r.secrets, line), "") // strings and a finite number always encode
		_ = t.file.writeRedacted(text)                   // remembered
	}
	r.publish(Event{Kind: Commanded, Command: exchange})
}

// serverAddress is the end of the two replies that name the joined server.
var serverAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(connectionStatus=.*\bserver=).+`) })

// withoutAddress masks a server that is not on this machine: an attached client
// may be on one of the user's own.
func withoutAddress(command string, reply Reply) *Reply {
	mask := func(line string) string {
		if !strings.Contains(line, " server=") || strings.Contains(line, "127.0.0.1:") {
			return line
		}
		return serverAddress().ReplaceAllString(line, "${1}"+secret.Mask)
	}
	reply.Command, reply.Message, reply.Output = command, mask(reply.Message), append([]string{}, reply.Output...)
	for i, line := range reply.Output {
		reply.Output[i] = mask(line)
	}
	return &reply
}
