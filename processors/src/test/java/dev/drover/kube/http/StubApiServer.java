package dev.drover.kube.http;

import dev.drover.kube.config.KubeconfigSamples;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.security.cert.Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLPeerUnverifiedException;

/** An HTTP server on loopback that records its requests. Its certificate is for edge.test, kubernetes and loopback. */
public final class StubApiServer implements AutoCloseable {
    static final String SECRET = "{\"apiVersion\":\"v1\",\"kind\":\"Secret\",\"metadata\":{\"name\":\"b\"}}";

    /** The client certificate and the TLS server name are empty if there was none. */
    public record Call(HttpServerRequest request, List<Certificate> certificates, String serverName) {}

    public final List<Call> calls = new CopyOnWriteArrayList<>();

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private volatile Handler<HttpServerRequest> answers =
            request -> request.response().end(SECRET);

    /** Offers HTTP/2, and asks for a client certificate without insisting. */
    public static HttpServerOptions tls() {
        PemTrustOptions clients = new PemTrustOptions();
        List.of("rsa.crt", "ec.crt", "ed25519.crt").forEach(name -> clients.addCertValue(pem(name)));
        return new HttpServerOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setKeyCertOptions(keys())
                .setTrustOptions(clients)
                .setClientAuth(ClientAuth.REQUEST);
    }

    static PemKeyCertOptions keys() {
        return new PemKeyCertOptions().setCertValue(pem("server.crt")).setKeyValue(pem("server.key"));
    }

    private static Buffer pem(String name) {
        return Buffer.buffer(KubeconfigSamples.pem(name));
    }

    public Vertx vertx() {
        return vertx;
    }

    /** Returns the port. */
    public int listen(HttpServerOptions options) {
        return vertx.createHttpServer(options)
                .exceptionHandler(refusedByTheClient -> {})
                .requestHandler(request -> {
                    calls.add(new Call(request, certificates(request), serverName(request)));
                    answers.handle(request);
                })
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    public void answer(Handler<HttpServerRequest> next) {
        answers = next;
    }

    public Call lastCall() {
        return calls.get(calls.size() - 1);
    }

    private static List<Certificate> certificates(HttpServerRequest request) {
        try {
            return request.isSSL() ? List.of(request.sslSession().getPeerCertificates()) : List.of();
        } catch (SSLPeerUnverifiedException none) {
            return List.of();
        }
    }

    private static String serverName(HttpServerRequest request) {
        return request.sslSession() instanceof ExtendedSSLSession session
                        && !session.getRequestedServerNames().isEmpty()
                ? ((SNIHostName) session.getRequestedServerNames().get(0)).getAsciiName()
                : "";
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
