package dev.drover.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OidcLoginTest {
    private static final String VALID = token(Instant.now().plusSeconds(3600));
    private static final String EXPIRED = token(Instant.EPOCH);

    @TempDir
    Path folder;

    private HttpServer issuer;
    private String url;
    private volatile int code = 200;

    private static String token(Instant end) {
        byte[] claims = ("{\"exp\":" + end.getEpochSecond() + "}").getBytes(StandardCharsets.UTF_8);
        return "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims) + ".c2ln";
    }

    @BeforeEach
    void serve() throws IOException {
        issuer = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        url = "http://127.0.0.1:" + issuer.getAddress().getPort();
        issuer.createContext("/", exchange -> {
            boolean isRenewal = exchange.getRequestMethod().equals("POST");
            String answer = isRenewal
                    ? "{\"id_token\":\"" + VALID + "\",\"refresh_token\":\"next\"}"
                    : "{\"token_endpoint\":\"" + url + "/token\"}";
            exchange.sendResponseHeaders(isRenewal ? code : 200, 0);
            exchange.getResponseBody().write(answer.getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        issuer.start();
    }

    @AfterEach
    void end() {
        issuer.stop(0);
    }

    private String logIn(String idToken) throws IOException {
        return logIn(idToken, ", idp-certificate-authority-data: " + KubeconfigSamples.data("rsa.crt"));
    }

    private String logIn(String idToken, String more) throws IOException {
        String user = ("auth-provider: {name: oidc, config: {idp-issuer-url: '%s', client-id: drover,"
                        + " client-secret: s3cret, refresh-token: s3cret, id-token: %s%s}}")
                .formatted(url, idToken, more);
        Path file = Files.writeString(folder.resolve("config"), KubeconfigSamples.with(KubeconfigSamples.SERVER, user));
        return HubKubeconfig.load(Optional.of(file), Optional.empty(), Map.of())
                .getOauthTokenProvider()
                .getToken();
    }

    @Test
    void aTokenIsUsedUntilItExpiresAndThenRenewed() throws IOException {
        String current = token(Instant.now().plusSeconds(600));
        assertThat(logIn(current)).isEqualTo(current);
        assertThat(logIn(EXPIRED)).isEqualTo(VALID);
    }

    @Test
    void anIssuerNeedsNoAuthorityOfItsOwn() throws IOException {
        assertThat(logIn(EXPIRED, "")).isEqualTo(VALID);
    }

    @Test
    void anIssuerThatRefusesIsNamed() {
        code = 400;
        assertThatThrownBy(() -> logIn(EXPIRED))
                .hasMessageContaining("gave no new token")
                .hasMessageNotContaining("s3cret");
    }
}
