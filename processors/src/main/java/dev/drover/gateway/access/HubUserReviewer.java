package dev.drover.gateway.access;

import static dev.drover.gateway.access.GatewayHttp.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.auth.Certificates;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * Asks the hub who a caller of the gateway is, and what they may do. Each result fails with a
 * {@link RequestFailedException} that has the response for the caller: 401, 403, or 503 if the hub cannot say. Nothing
 * is cached, so a right ends at the gateway when it ends on the hub.
 */
public final class HubUserReviewer {
    /**
     * How many different credentials are checked at once, so that strangers cannot load the hub through the gateway.
     */
    private static final int MAX_AUTHENTICATIONS = 32;

    /** Likewise for the rights of callers who are known. */
    private static final int MAX_AUTHORIZATIONS = 512;

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Where an API server publishes the authority of its users' certificates. Drover may list it, but not get it. */
    private static final String CLIENT_AUTHORITY = ApiPaths.collection("v1", "configmaps", "kube-system")
            + "?fieldSelector=" + ApiPaths.escape("metadata.name=extension-apiserver-authentication");

    private record Question(HubUser user, HubRight right) {}

    private final HubAccess hub;
    private final ReviewCoalescer<CallerCredentials, HubUser> users =
            new ReviewCoalescer<>(this::reviewCredentials, MAX_AUTHENTICATIONS);
    private final ReviewCoalescer<Question, Boolean> rights =
            new ReviewCoalescer<>(this::reviewRight, MAX_AUTHORIZATIONS);

    public HubUserReviewer(HubAccess hub) {
        this.hub = hub;
    }

    /** Tries the certificate and then the token, as an API server does. */
    public CompletableFuture<HubUser> authenticate(CallerCredentials credentials) {
        return users.ask(credentials);
    }

    /** The user that the {@code Impersonate-} headers name, if the hub lets this user act as that one. */
    public CompletableFuture<HubUser> impersonate(HubUser user, MultiMap headers) {
        Optional<Impersonation> wanted = Impersonation.of(headers);
        CompletableFuture<Void> allowed = completedFuture(null);
        for (HubRight right : wanted.map(Impersonation::rights).orElse(List.of())) {
            allowed = allowed.thenCompose(earlier -> require(user, right));
        }
        return allowed.thenApply(all -> wanted.map(Impersonation::user).orElse(user));
    }

    public CompletableFuture<Boolean> allows(HubUser user, HubRight right) {
        return rights.ask(new Question(user, right));
    }

    public CompletableFuture<Void> require(HubUser user, HubRight right) {
        return allows(user, right).thenAccept(isAllowed -> {
            if (!isAllowed) {
                throw refusal(403, user.name() + " may not " + right.describe() + " on the hub");
            }
        });
    }

    private CompletableFuture<HubUser> reviewCredentials(CallerCredentials credentials) {
        return byCertificate(credentials.chain())
                .thenCompose(user -> user.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> byToken(credentials.token(), credentials.chain())));
    }

    private CompletableFuture<Boolean> reviewRight(Question question) {
        ObjectNode spec = question.user()
                .toReviewSpec()
                .set("resourceAttributes", question.right().toResourceAttributes());
        return review("authorization.k8s.io/v1", "SubjectAccessReview", spec)
                .thenApply(status -> status.path("allowed").asBoolean());
    }

    private CompletableFuture<Optional<HubUser>> byCertificate(List<X509Certificate> chain) {
        if (chain.isEmpty()) {
            return completedFuture(Optional.empty());
        }
        return ask(ApiRequest.get(CLIENT_AUTHORITY)).thenApply(list -> {
            byte[] authorities =
                    list.at("/items/0/data/client-ca-file").asText().getBytes(UTF_8);
            return isTrusted(chain, Certificates.parse(authorities)) ? HubUser.of(chain.get(0)) : Optional.empty();
        });
    }

    /** Java's trust manager also checks the validity period, and that the certificate is meant for a client. */
    private static boolean isTrusted(List<X509Certificate> chain, List<X509Certificate> authorities) {
        if (authorities.isEmpty()) {
            return false;
        }
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            ((X509TrustManager) factory.getTrustManagers()[0])
                    .checkClientTrusted(
                            chain.toArray(X509Certificate[]::new),
                            chain.get(0).getPublicKey().getAlgorithm());
            chain.get(0).checkValidity(); // The trust manager skips this for a certificate that is its own authority.
            return true;
        } catch (GeneralSecurityException | IOException untrusted) {
            return false;
        }
    }

    private CompletableFuture<HubUser> byToken(Optional<String> token, List<X509Certificate> chain) {
        if (token.isEmpty()) {
            return failedFuture(refusal(
                    401,
                    chain.isEmpty()
                            ? "no token or client certificate arrived; a certificate passes no proxy that ends TLS"
                            : "the hub's authority for client certificates does not vouch for this one"));
        }
        if (AgentToken.isOne(token.get())) {
            return failedFuture(refusal(401, "an agent's token is no user of the hub"));
        }
        return review("authentication.k8s.io/v1", "TokenReview", Json.object().put("token", token.get()))
                .thenApply(status -> {
                    if (!status.path("authenticated").asBoolean()) {
                        throw refusal(401, "the hub does not accept this token");
                    }
                    return HubUser.read(status.path("user"));
                });
    }

    private CompletableFuture<JsonNode> review(String apiVersion, String kind, ObjectNode spec) {
        ObjectNode review =
                Json.object().put("apiVersion", apiVersion).put("kind", kind).set("spec", spec);
        String collection = ApiPaths.collection(apiVersion, kind.toLowerCase(Locale.ROOT) + "s", "");
        return ask(ApiRequest.create(collection, review)).thenApply(answer -> answer.path("status"));
    }

    /** The hub's own message is left out, since the caller is not known yet. */
    private CompletableFuture<ObjectNode> ask(ApiRequest request) {
        return hub.send(request.withTimeout(TIMEOUT)).thenApply(response -> {
            if (response.code() == 403) {
                throw refusal(500, "Drover's account on the hub may not create tokenreviews and subjectaccessreviews");
            }
            if (!response.isOk()) {
                throw refusal(503, "the hub cannot check the credentials just now");
            }
            return response.orThrow();
        });
    }
}
