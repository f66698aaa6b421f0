package evidence

// EventKind says what happened, and so which fields of an Event are set.
type EventKind int

// The kinds of event.
const (
	StepBegan  EventKind = iota // Step
	StepEnded                   // Step
	Progressed                  // Text and Fraction; Step, if one is running
	Printed                     // Text
	Commanded                   // Command
	Found                       // Finding
	Warned                      // Warning
	// Concluded carries the Result to handlers that write files of their own.
	// It comes again if such a write fails, since that changes the verdict.
	Concluded
	RunEnded // Result, which is final
)

// NoFraction is the Fraction of progress that cannot be measured.
const NoFraction = -1

// Event is something that happened in a run. Its text is redacted.
type Event struct {
	Kind     EventKind
	Step     *StepResult
	Text     string
	Fraction float64 // from 0 to 1, or NoFraction
	Command  *Exchange
	Finding  *Finding
	Warning  *Warning
	Result   *Result
}

// Handler gets the events of a run, one at a time. It must not cause events.
type Handler func(Event)

// Subscribe sends all later events to handler.
func (r *Report) Subscribe(handler Handler) {
	r.publishing.Lock()
	defer r.publishing.Unlock()
	r.handlers = append(r.handlers, handler)
}

func (r *Report) publish(event Event) {
	r.publishing.Lock()
	defer r.publishing.Unlock()
	for _, handler := range r.handlers {
		handler(event)
	}
}

// Print publishes a script's output, line ends included.
func (r *Report) Print(text string) {
	text = r.secrets.Redact(text)
	r.mu.Lock()
	for _, step := range r.running {
		if step.result.Phase == Scenario {
			step.print(text)
		}
	}
	r.mu.Unlock()
	r.publish(Event{Kind: Printed, Text: text})
}

// Progress says what the running step of actor ("" for any) is waiting for,
// such as "generating the world". It holds until the next, or the step's end.
func (r *Report) Progress(actor, text string, fraction float64) {
	event := Event{Kind: Progressed, Text: r.secrets.Redact(text), Fraction: fraction}
	r.mu.Lock()
	if step := r.innermost(actor); step != nil {
		running := step.result
		event.Step = &running
	}
	r.mu.Unlock()
	r.publish(event)
}
