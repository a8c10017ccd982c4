package remote

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// The environment variables that hold credentials.
const (
	TokenVariable    = "GALLEY_REMOTE_TOKEN"
	UserVariable     = "GALLEY_REMOTE_USER"
	PasswordVariable = "GALLEY_REMOTE_PASSWORD"
)

// Server is the address of a shared cache, with its credentials.
type Server struct {
	url           string
	authorization string
	secrets       []string
	client        *http.Client
}

// NewServer checks an address, and takes credentials from the environment
// through getenv. No error repeats the address, which may hold a secret.
func NewServer(address string, getenv func(string) string) (*Server, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if strings.ContainsAny(address, "@?#") {
		return nil, errors.New("the shared cache's URL must hold no credentials or query, since logs show it\n  set " +
			TokenVariable + ", or " + UserVariable + " and " + PasswordVariable)
	}
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("the shared cache's URL must start with http:// or https://, and name a host")
	}
	s := &Server{url: strings.TrimRight(parsed.String(), "/"), client: &http.Client{
		Transport: &http.Transport{
			Proxy:                 http.ProxyFromEnvironment,
			MaxIdleConnsPerHost:   Connections,
			ForceAttemptHTTP2:     true,
			DisableCompression:    true,
			ExpectContinueTimeout: time.Second,
		},
		// A redirect would send a build's requests where the user did not say.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	token, user, password := strings.TrimSpace(getenv(TokenVariable)), getenv(UserVariable), getenv(PasswordVariable)
	if token != "" {
		s.authorization, s.secrets = "Bearer "+token, []string{token}
	} else if user != "" {
		basic := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
		s.authorization, s.secrets = "Basic "+basic, []string{basic, password}
	}
	return s, nil
}

// String returns the address, and never a credential.
func (s Server) String() string { return s.url }

// redact covers for a library error that quotes what a server echoed.
func (s Server) redact(message string) string {
	for _, secret := range s.secrets {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "***")
		}
	}
	return message
}
