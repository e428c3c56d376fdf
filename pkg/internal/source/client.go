package source

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
)

const (
	maxAttempts = 4
	firstPause  = 250 * time.Millisecond
	maxPause    = 5 * time.Second
	// defaultPatience is how long a server may stay silent when --request-timeout is not given.
	defaultPatience = 30 * time.Second

	nearLatency = 3 * time.Millisecond

	acceptJSON     = "application/json"
	acceptProtobuf = "application/vnd.kubernetes.protobuf, application/json"
)

// client sends GET requests and dry runs to one API server, and nothing else to anyone.
type client struct {
	http     *http.Client
	base     *url.URL
	patience time.Duration
	config   *rest.Config
	// near is set once the server has answered so quickly that compression would cost both sides more than it saves.
	near atomic.Bool
}

func newClient(config *rest.Config) (*client, error) {
	config = rest.CopyConfig(config)
	c := &client{patience: defaultPatience, config: config}
	if config.Timeout > 0 {
		// A large list may stream for longer than this, so the limit is on silence.
		c.patience, config.Timeout = config.Timeout, 0
	}
	// Streaming a list over HTTP/2 costs the API server three times the CPU.
	config.NextProtos = []string{"http/1.1"}
	var err error
	if c.base, _, err = rest.DefaultServerUrlFor(config); err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	c.http = &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse // It could lead anywhere, with the user's credentials.
	}}
	return c, nil
}

// fresh returns a client that shares no connection with any other.
func (c *client) fresh() (fresh *client, closeConnections func(), err error) {
	config := rest.CopyConfig(c.config)
	config.Timeout = c.patience
	if config.Proxy == nil { // client-go shares transports between configurations that have no proxy function.
		config.Proxy = utilnet.NewProxierWithNoProxyCIDR(http.ProxyFromEnvironment)
	}
	if fresh, err = newClient(config); err != nil {
		return nil, nil, err
	}
	return fresh, func() { utilnet.CloseIdleConnectionsFor(fresh.http.Transport) }, nil
}

// call is one request.
type call struct {
	// dryRun, if set, makes it a dry run of a write instead of a GET.
	dryRun *dryRun
	path   string
	query  url.Values
	accept string
}

// errSilent is not retried: waiting again would only multiply the delay.
var errSilent = errors.New("no answer")

// get hands the reply to read, again after a passing failure. So read must cope with seeing data twice.
func (c *client) get(ctx context.Context, request call, read func(io.Reader) error) error {
	pause := firstPause
	for attempt := 1; ; attempt++ {
		err := c.try(ctx, request, read)
		if err == nil || attempt == maxAttempts || ctx.Err() != nil || !mayPass(err) {
			return err
		}
		wait := pause
		if seconds, suggested := apierrors.SuggestsClientDelay(err); suggested {
			wait = min(time.Duration(seconds)*time.Second, maxPause)
		}
		select {
		case <-time.After(wait):
			pause *= 2
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *client) try(ctx context.Context, request call, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.patience, func() { cancel(fmt.Errorf("%w for %s", errSilent, c.patience)) })
	defer watchdog.Stop()

	err := c.exchange(ctx, request, func(body io.Reader) error {
		return read(readerFunc(func(p []byte) (int, error) {
			watchdog.Reset(c.patience)
			defer watchdog.Stop()
			return body.Read(p)
		}))
	})
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (c *client) exchange(ctx context.Context, request call, read func(io.Reader) error) error {
	target := *c.base
	target.Path, target.RawQuery = path.Join("/", target.Path, request.path), request.query.Encode()
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if request.dryRun != nil {
		outgoing, err = request.dryRun.request(ctx, target)
	}
	if err != nil {
		return err
	}
	outgoing.Header.Set("Accept", request.accept)
	if c.near.Load() {
		outgoing.Header.Set("Accept-Encoding", "identity")
	}
	sent := time.Now()
	reply, err := c.http.Do(outgoing)
	if err == nil && time.Since(sent) < nearLatency {
		c.near.Store(true)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	} else if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK && reply.StatusCode != http.StatusCreated {
		return statusError(reply)
	}
	if strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html") {
		return errWebPage
	}
	return read(reply.Body)
}

var errWebPage = errors.New("the reply is a web page, perhaps a proxy's login page, and not from the Kubernetes API")

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func statusError(reply *http.Response) error {
	const maxStatusSize = 64 << 10
	body, _ := io.ReadAll(io.LimitReader(reply.Body, maxStatusSize))
	status := metav1.Status{}
	if _, _, err := scheme.Codecs.UniversalDeserializer().Decode(body, nil, &status); err != nil || status.Message == "" {
		status = metav1.Status{Message: "the server answered " + reply.Status}
	}
	status.Code = int32(reply.StatusCode) //nolint:gosec // It has three digits.
	if seconds, err := strconv.ParseInt(reply.Header.Get("Retry-After"), 10, 32); err == nil && seconds > 0 {
		status.Details = &metav1.StatusDetails{RetryAfterSeconds: int32(seconds)}
	}
	return &apierrors.StatusError{ErrStatus: status}
}

// mayPass reports whether the same request could succeed a moment later.
func mayPass(err error) bool {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		code := status.ErrStatus.Code
		return code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
	}
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, badName := errors.AsType[*net.DNSError](err)
	_, ours := errors.AsType[fatalError](err)
	credentialPlugin := strings.HasPrefix(err.Error(), "getting credentials")
	return !ours && !badCertificate && !badName && !credentialPlugin && !errors.Is(err, errSilent) && !errors.Is(err, errWebPage)
}
