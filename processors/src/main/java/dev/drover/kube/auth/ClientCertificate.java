package dev.drover.kube.auth;

import dev.drover.core.DroverException;
import dev.drover.kube.VertxInternals;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.KeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Presents a client certificate chain, with its RSA, EC or Ed25519 key, in TLS handshakes. Like client-go, it offers
 * the certificate whichever authorities the server names; Java's own key managers would withhold it.
 */
public final class ClientCertificate extends X509ExtendedKeyManager {
    private static final String ALIAS = "client";
    private static final Pattern KEY = Pattern.compile("-----BEGIN (EC |RSA |)PRIVATE KEY-----([^-]+)-----END");

    private final List<X509Certificate> chain;
    private final PrivateKey key;

    private ClientCertificate(List<X509Certificate> chain, PrivateKey key) {
        this.chain = chain;
        this.key = key;
    }

    /** Parses a PEM certificate and key. Error messages name their source, and quote neither. */
    public static ClientCertificate parse(byte[] certificate, byte[] key, String displayName) {
        List<X509Certificate> chain = Certificates.parse(certificate);
        Matcher block = KEY.matcher(new String(key, StandardCharsets.US_ASCII));
        if (chain.isEmpty() || !block.find()) {
            throw unusable(displayName);
        }
        PublicKey publicKey = chain.get(0).getPublicKey();
        try {
            byte[] der = Base64.getMimeDecoder().decode(block.group(2));
            KeySpec spec = VertxInternals.keySpec(block.group(1).strip(), der);
            PrivateKey privateKey =
                    KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(spec);
            if (isPair(publicKey, privateKey)) {
                return new ClientCertificate(chain, privateKey);
            }
        } catch (GeneralSecurityException | RuntimeException e) {
            throw unusable(displayName);
        }
        throw new DroverException(displayName + " has a client key that is not its client certificate's; correct it");
    }

    /** Checks that the keys match. They briefly do not while their two files are rotated one after the other. */
    private static boolean isPair(PublicKey publicKey, PrivateKey privateKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (publicKey.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> publicKey.getAlgorithm();
                });
        signature.initSign(privateKey);
        signature.update(publicKey.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        signature.update(publicKey.getEncoded());
        return signature.verify(signed);
    }

    private static DroverException unusable(String displayName) {
        return new DroverException(displayName + " has a client certificate or key that cannot be used;"
                + " give both as PEM, with an RSA, EC or Ed25519 key that has no passphrase");
    }

    public Instant expiry() {
        return chain.get(0).getNotAfter().toInstant();
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return aliasFor(keyTypes);
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return aliasFor(keyTypes);
    }

    private @Nullable String aliasFor(String... keyTypes) {
        return List.of(keyTypes).contains(key.getAlgorithm()) ? ALIAS : null;
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return aliasFor(keyType) == null ? new String[0] : new String[] {ALIAS};
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return chain.toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return key;
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ClientCertificate same && chain.equals(same.chain);
    }

    @Override
    public int hashCode() {
        return chain.hashCode();
    }
}
