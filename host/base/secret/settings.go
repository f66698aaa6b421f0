package secret

import (
	"regexp"
	"sync"
)

// The name of a setting that holds a credential, and that setting in a .cfg, .ini or YAML file, and in JSON.
const credential = `(?:passw(?:or)?d|passphrase|token|secret|(?:api|auth|access|private|license)[ _-]?key|connection[ _-]?string|webhook)(?:[ _-]?ur[il])?[ _-]?\d*`

var (
	credentialLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^([^#"=:\r\n]*` + credential + `[ \t]*[=:][ \t]*)([^\s][^\r\n]*)`)
	})
	credentialField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)("[^"\r\n]*` + credential + `"\s*:\s*")((?:[^"\\\r\n]|\\.)+)`)
	})
	isSwitch = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:true|false|on|off)\s*$`) })
)

// WithoutCredentials is a mod's settings file without the values of its passwords, tokens
// and webhooks. vtlua knows none of those, so it goes by their names.
func WithoutCredentials(settings []byte) []byte {
	for _, pattern := range []*regexp.Regexp{credentialLine(), credentialField()} {
		settings = pattern.ReplaceAllFunc(settings, func(setting []byte) []byte {
			parts := pattern.FindSubmatch(setting)
			if isSwitch().Match(parts[2]) {
				return setting
			}
			return []byte(string(parts[1]) + Mask)
		})
	}
	return settings
}
