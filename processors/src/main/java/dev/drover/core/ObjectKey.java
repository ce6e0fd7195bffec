package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kind, namespace and name of an object in one cluster. A cluster-scoped object has an empty namespace. */
public record ObjectKey(Kind kind, String namespace, String name) implements Comparable<ObjectKey> {
    /** With the usual 31, the hashes of numbered names in numbered namespaces, or on numbered edges, collide. */
    static final int SPREAD = 0x9E3779B1;

    private static final Comparator<ObjectKey> ORDER = Comparator.comparing(ObjectKey::namespace)
            .thenComparing(key -> key.kind().name())
            .thenComparing(ObjectKey::name)
            .thenComparing(key -> key.kind().group());

    public static ObjectKey of(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        String namespace = metadata.path("namespace").asText();
        return new ObjectKey(Kind.of(object), namespace, metadata.path("name").asText());
    }

    public static ObjectKey ofNamespace(String name) {
        return new ObjectKey(Kind.NAMESPACE, "", name);
    }

    public static ObjectKey ofEdge(String name) {
        return new ObjectKey(Kind.EDGE, "", name);
    }

    /** Reads what {@link #id} writes. */
    public static Optional<ObjectKey> parse(String id) {
        String[] parts = id.split("/", 3);
        return Optional.ofNullable(parts.length < 3 ? null : new ObjectKey(Kind.parse(parts[0]), parts[1], parts[2]));
    }

    /** The form that copies carry: {@code Deployment.apps/shop/web}, {@code Namespace//shop}. */
    public String id() {
        return kind + "/" + namespace + "/" + name;
    }

    public boolean is(Kind other) {
        return kind.equals(other);
    }

    public boolean isNamespaced() {
        return !namespace.isEmpty();
    }

    /** The object's namespace, or its own name if it is a Namespace. Empty for any other cluster-scoped object. */
    public String ownNamespace() {
        return is(Kind.NAMESPACE) ? name : namespace;
    }

    /** The key that the object would have if its enclosing Namespace had another name. */
    public ObjectKey withNamespace(String renamed) {
        return is(Kind.NAMESPACE) ? ofNamespace(renamed) : new ObjectKey(kind, isNamespaced() ? renamed : "", name);
    }

    /** Whether deleting this object deletes others with it. */
    public boolean isContainer() {
        return is(Kind.NAMESPACE) || is(Kind.CRD);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof ObjectKey key
                        && name.equals(key.name)
                        && namespace.equals(key.namespace)
                        && kind.equals(key.kind));
    }

    @Override
    public int hashCode() {
        return (kind.hashCode() + namespace.hashCode()) * SPREAD + name.hashCode();
    }

    @Override
    public int compareTo(ObjectKey other) {
        return ORDER.compare(this, other);
    }

    /** The form that people read: {@code Deployment shop/web}. */
    @Override
    public String toString() {
        return kind.name() + " " + (isNamespaced() ? namespace + "/" : "") + name;
    }
}
