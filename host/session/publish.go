package session

import (
	"encoding/json"
	"os"

	"github.com/sirupsen/logrus"

	"vtlua/host/config/plan"
)

// PublishedFile is the name of a Published game's file, among the run's private files.
const PublishedFile = "published.json"

// Published tells a prompt in another process how to pin an owned game that is in a world.
type Published struct {
	Role     string    `json:"role"`
	Port     int       `json:"port"`
	Pins     plan.Pins `json:"pins"`
	WorldUID string    `json:"worldUid"`
	Session  string    `json:"session"`
}

// publish withdraws the pins when uid is "". It serves only a prompt, so its
// failure fails no run.
func (m *Member) publish(uid string) {
	if !m.owned() {
		return
	}
	path, err := m.effects.Private(PublishedFile)
	switch {
	case err != nil:
	case uid == "":
		err = os.RemoveAll(path)
	default:
		text, _ := json.Marshal(Published{m.Name(), m.port(), m.Pins(), uid, m.session.spec.Name})
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		logrus.WithError(err).Debug("the world pins are not published")
	}
}
