package dev.drover.core.team;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Ownership;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A level of Kubernetes' Pod Security admission, from the most permissive to the strictest. */
public enum PodSecurityLevel {
    PRIVILEGED,
    BASELINE,
    RESTRICTED;

    /** The label that makes an API server enforce a level in a Namespace. */
    public static final String LABEL = "pod-security.kubernetes.io/enforce";

    public static Optional<PodSecurityLevel> parse(String text) {
        return Stream.of(values()).filter(level -> level.text().equals(text)).findFirst();
    }

    /** The level that the label of a Namespace asks for. */
    public static Optional<PodSecurityLevel> enforcedIn(JsonNode namespace) {
        return parse(Ownership.label(namespace, LABEL));
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
