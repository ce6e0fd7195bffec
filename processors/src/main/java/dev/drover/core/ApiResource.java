package dev.drover.core;

import java.util.List;
import java.util.Set;

/**
 * The discovery entry of one kind on an API server: its resource name, scope, verbs, and served versions. The preferred
 * version comes first, and {@code hasStatus} says whether that version has a status subresource.
 */
public record ApiResource(
        Kind kind,
        String plural,
        List<String> shortNames,
        boolean isNamespaced,
        List<String> versions,
        Set<String> verbs,
        boolean hasStatus) {
    public ApiResource {
        shortNames = List.copyOf(shortNames);
        versions = List.copyOf(versions);
        verbs = Set.copyOf(verbs);
    }

    public String preferredVersion() {
        return versions.get(0);
    }

    /** Whether a name means this kind, as in kubectl: its kind, plural or short name, in any letter case. */
    public boolean isCalled(String name) {
        return name.equalsIgnoreCase(kind.name())
                || name.equalsIgnoreCase(plural)
                || shortNames.stream().anyMatch(name::equalsIgnoreCase);
    }

    /** Whether the server keeps objects of this kind, unlike reviews and metrics, which it computes. */
    public boolean isStored() {
        return verbs.contains("list") && verbs.contains("delete");
    }

    /** The key of the CRD that would define this kind. */
    public ObjectKey crdKey() {
        return new ObjectKey(Kind.CRD, "", plural + "." + kind.group());
    }
}
