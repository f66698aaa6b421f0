package stage

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/files"
	"vtlua/host/base/secret"
	"vtlua/host/machine/process"
)

type keptLog struct {
	Log
	Before stamp // an earlier launch's log must not pass for this one's
}

func (u *undoing) keepLog(log keptLog) error {
	inPlace := log.Source == log.Target
	if !inPlace && files.Taken(log.Target) {
		return nil
	}
	if now := stampOf(log.Source); now == (stamp{}) || now == log.Before {
		return u.inEvidence(filepath.Dir(log.Target), func(folder string) error {
			return writeWhole(filepath.Join(folder, filepath.Base(log.Target)+".absent"), func(to io.Writer) error {
				_, err := io.WriteString(to, log.Source+" was never written\n")
				return err
			})
		})
	}
	return u.inEvidence(filepath.Dir(log.Target), func(folder string) error {
		target := filepath.Join(folder, filepath.Base(log.Target))
		err := u.copyMasked(log.Source, target, false)
		if err == nil && inPlace && target != log.Source {
			_ = os.Remove(log.Source) // it still holds the password
		}
		return err
	})
}

// copyMasked copies a text that a game wrote, without its passwords and the user's ids.
// A mod's settings, which must be small, also lose the credentials that they name.
func (s *site) copyMasked(source, target string, settings bool) error {
	secrets := s.secrets
	if len(s.fingerprints) > 0 {
		secrets = new(secret.Set)
	}
	for _, f := range s.fingerprints {
		password, err := f.findIn(source)
		if err != nil {
			return err
		}
		secrets.Add(password)
	}
	return writeWhole(target, func(to io.Writer) error {
		if settings {
			text, err := os.ReadFile(source)
			return errors.Join(err, secrets.CopyLog(to, bytes.NewReader(secret.WithoutCredentials(text))))
		}
		from, err := os.Open(source)
		if err != nil {
			return err
		}
		defer from.Close()
		return secrets.CopyLog(to, from)
	})
}

// writeWhole leaves all of a file at target, or nothing.
func writeWhole(target string, write func(io.Writer) error) error {
	return files.Replace(target, target+partialSuffix, write)
}

// fingerprint lets recovery recognise a password in a log, although the journal
// does not hold it.
type fingerprint struct {
	Length int
	Sum    byte // of its bytes; spares the hash at all but one place in 256
	Salt   string
	Hash   []byte
}

// fingerprintsOf covers the run's secrets, and a server's password.
func (s *site) fingerprintsOf(launch process.Launch) []fingerprint {
	passwords := s.secrets.Values()
	for i, value := range launch.Arguments {
		if i > 0 && strings.EqualFold(launch.Arguments[i-1], "-password") && value != "" && !slices.Contains(passwords, value) {
			passwords = append(passwords, value)
		}
	}
	var prints []fingerprint
	for _, value := range passwords {
		f := fingerprint{Length: len(value), Salt: rand.Text()}
		for _, b := range []byte(value) {
			f.Sum += b
		}
		f.Hash = f.hash([]byte(value))
		prints = append(prints, f)
	}
	return prints
}

func (f fingerprint) hash(text []byte) []byte {
	sum := sha256.Sum256(append([]byte(f.Salt), text...))
	return sum[:]
}

// findIn returns the password if the file holds it.
func (f fingerprint) findIn(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	reader := bufio.NewReaderSize(file, 1<<16+f.Length)
	for {
		block, err := reader.Peek(reader.Size())
		var sum byte
		for i, b := range block {
			if sum += b; i >= f.Length {
				sum -= block[i-f.Length]
			}
			if start := i + 1 - f.Length; start >= 0 && sum == f.Sum && bytes.Equal(f.hash(block[start:i+1]), f.Hash) {
				return string(block[start : i+1]), nil
			}
		}
		if errors.Is(err, io.EOF) {
			return "", nil
		}
		if err != nil {
			return "", err
		}
		_, _ = reader.Discard(len(block) - f.Length)
	}
}
