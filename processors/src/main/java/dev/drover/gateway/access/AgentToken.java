package dev.drover.gateway.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** Makes and recognises the tokens of gateway agents. They are Drover's own, so they open nothing on the hub. */
public final class AgentToken {
    private static final String PREFIX = "drover-gateway.";
    private static final int RANDOM_BYTES = 32;

    private AgentToken() {}

    public static String generate() {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
    }

    public static boolean isOne(String token) {
        return token.startsWith(PREFIX);
    }

    /** The SHA-256 in hexadecimal. A token is random, so its hash needs no salt and gives nothing away. */
    public static String hash(String token) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }
}
