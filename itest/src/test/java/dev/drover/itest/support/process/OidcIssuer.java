package dev.drover.itest.support.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.drover.core.Json;
import dev.drover.itest.support.TestCluster;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Runs an OpenID Connect provider on loopback. One key serves for its TLS and for its tokens. */
public final class OidcIssuer implements AutoCloseable {
    private static final String PASSWORD = "for-a-test";

    public final String url;
    public final Path certificate;

    private final HttpsServer server;
    private final PrivateKey key;

    public OidcIssuer(Path folder) throws IOException, GeneralSecurityException {
        KeyStore store = makeKey(folder.resolve("issuer.p12"));
        key = (PrivateKey) store.getKey("issuer", PASSWORD.toCharArray());
        Certificate own = store.getCertificate("issuer");
        certificate = Files.writeString(
                folder.resolve("issuer.crt"),
                "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                        .formatted(Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(own.getEncoded())));

        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(Ports.LOOPBACK, 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        url = "https://" + Ports.LOOPBACK + ":" + server.getAddress().getPort();

        RSAPublicKey rsa = (RSAPublicKey) own.getPublicKey();
        serve("/.well-known/openid-configuration", "{issuer: '%1$s', jwks_uri: '%1$s/keys'}".formatted(url));
        serve(
                "/keys",
                "keys: [{kty: RSA, alg: RS256, n: '%s', e: '%s'}]"
                        .formatted(
                                encode(rsa.getModulus().toByteArray()),
                                encode(rsa.getPublicExponent().toByteArray())));
        server.start();
    }

    public String token(String audience, String user, String group) throws GeneralSecurityException {
        String claims = "{iss: '%s', aud: %s, sub: %s, groups: [%s], exp: %d}"
                .formatted(url, audience, user, group, Instant.now().getEpochSecond() + 3600);
        String signed = encode(json("alg: RS256")) + "." + encode(json(claims));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(key);
        signature.update(signed.getBytes(UTF_8));
        return signed + "." + encode(signature.sign());
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static KeyStore makeKey(Path file) throws IOException, GeneralSecurityException {
        String options =
                "-genkeypair -alias issuer -keyalg RSA -keysize 2048 -dname CN=issuer -ext san=ip:%s -storepass %s"
                        .formatted(Ports.LOOPBACK, PASSWORD);
        Stream<Object> keytool =
                Stream.of(Path.of(System.getProperty("java.home"), "bin", "keytool"), "-keystore", file);
        new ChildProcess(Stream.concat(keytool, Stream.of(options.split(" "))), Map.of())
                .awaitExit()
                .orFail();
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }

    private void serve(String path, String yaml) {
        byte[] body = json(yaml);
        server.createContext(path, exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }

    private static byte[] json(String yaml) {
        return Json.write(TestCluster.yaml(yaml)).getBytes(UTF_8);
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
