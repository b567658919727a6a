// Package webhook signs and checks webhooks as https://www.standardwebhooks.com specifies, and delivers an
// event for each crawl's end through an outbox in the store.
package webhook

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"baleen/internal/apierr"
)

// signer reads a secret in the standard's form, whsec_ and Base64. Any other text is the key itself.
func signer(secret string) (*standard.Webhook, error) {
	if strings.HasPrefix(secret, "whsec_") {
		return standard.NewWebhook(secret)
	}
	return standard.NewWebhookRaw([]byte(secret))
}

// ValidSecret says whether a secret can sign.
func ValidSecret(secret string) bool {
	_, err := signer(secret)
	return err == nil
}

// Verify checks that a message was signed with the secret within five minutes of now.
func Verify(secret string, header http.Header, body []byte) error {
	s, err := signer(secret)
	if err != nil {
		return err
	}
	switch err := s.Verify(body, header); {
	case errors.Is(err, standard.ErrMessageTooOld), errors.Is(err, standard.ErrMessageTooNew):
		return apierr.Errorf(apierr.Unauthorized, "Webhook-Timestamp is more than five minutes from now")
	case err != nil:
		return apierr.Errorf(apierr.Unauthorized,
			"Webhook-Id, Webhook-Timestamp and Webhook-Signature are missing or do not match the body")
	}
	return nil
}

func sign(secret string, header http.Header, id string, body []byte) error {
	s, err := signer(secret)
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := s.Sign(id, now, body)
	header.Set(standard.HeaderWebhookID, id)
	header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standard.HeaderWebhookSignature, signature)
	return err
}
