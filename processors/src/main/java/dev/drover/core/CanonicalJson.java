package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** An immutable JSON object, held as text with sorted keys, so that equal objects have equal text and hashes. */
public record CanonicalJson(String text) {
    public static final CanonicalJson EMPTY = new CanonicalJson("{}");

    /** Anything but an object counts as empty. */
    public static CanonicalJson of(JsonNode object) {
        return object.isObject() && !object.isEmpty() ? new CanonicalJson(Json.write(object)) : EMPTY;
    }

    /** Parses the text into a new tree, which the caller may change. */
    public ObjectNode tree() {
        return (ObjectNode) Json.parse(text);
    }

    public boolean isEmpty() {
        return equals(EMPTY);
    }

    /** The first 128 bits of the text's SHA-256, in hexadecimal. Copies carry it, so it must never change. */
    public String hash() {
        return HexFormat.of().formatHex(digest("SHA-256", text), 0, 16);
    }

    /** Hashes the UTF-8 bytes of a text with an algorithm that the JDK has. */
    public static byte[] digest(String algorithm, String text) {
        try {
            return MessageDigest.getInstance(algorithm).digest(text.getBytes(StandardCharsets.UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Shows no content, since it may be a Secret. */
    @Override
    public String toString() {
        return "CanonicalJson[" + text.length() + " characters]";
    }
}
