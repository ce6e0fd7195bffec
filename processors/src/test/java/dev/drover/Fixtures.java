package dev.drover;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.render.rules.ObjectSanitizer;
import dev.drover.render.rules.OwnershipStamper;
import dev.drover.render.rules.UnstampedCopy;
import dev.drover.spi.HelmRecords;
import dev.drover.spi.SelectionCandidate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the values that tests need from short YAML. */
public final class Fixtures {
    public static final String HUB_ID = "hub-1";
    public static final SyncOptions REFUSE = new SyncOptions(false, DeletionPolicy.DELETE, false, false);
    public static final Kind CONFIG_MAP = new Kind("", "ConfigMap");
    public static final Kind DEPLOYMENT = new Kind("apps", "Deployment");
    public static final Kind PROPAGATION = new Kind("drover.dev", "Propagation");

    public static final DesiredState.Origin ORIGIN =
            new DesiredState.Origin("uid-1", List.of(new ObjectKey(PROPAGATION, "", "p")), false);

    private Fixtures() {}

    /** The tags of a copy that names the policy of {@link #ORIGIN}. */
    public static final CanonicalJson TAGS = CanonicalJson.of(yaml("metadata: {annotations: {%s: '%s'}}"
            .formatted(Ownership.POLICIES, ORIGIN.policies().get(0).id())));

    public static ObjectNode yaml(String text) {
        try {
            return (ObjectNode) new YAMLMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An object from its id, as in {@code Deployment.apps/shop/web}, and the YAML of its other fields. */
    public static ObjectNode object(String id, String fields) {
        ObjectKey key = key(id);
        ObjectNode object = yaml(fields)
                .put("apiVersion", key.kind().apiVersion("v1"))
                .put("kind", key.kind().name());
        ObjectNode metadata = object.withObjectProperty("metadata").put("name", key.name());
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        return object;
    }

    public static HubObject hubObject(String id, String fields) {
        return HubObject.of(object(id, fields));
    }

    public static ObjectKey key(String id) {
        return ObjectKey.parse(id).orElseThrow();
    }

    public static ApiResource resource(Kind kind, boolean isNamespaced, String... shortNames) {
        String plural = kind.name().toLowerCase(Locale.ROOT) + "s";
        return new ApiResource(
                kind, plural, List.of(shortNames), isNamespaced, List.of("v1"), Set.of("list", "delete"), true);
    }

    public static ApiDiscovery catalog(ApiResource... resources) {
        return new ApiDiscovery(
                Stream.of(resources).collect(Collectors.toMap(ApiResource::kind, each -> each)), Set.of());
    }

    /** The order for an object as the hub's server wrote it. */
    public static DesiredState.Put put(ObjectNode object, SyncOptions options) {
        ObjectKey key = ObjectKey.of(object);
        ObjectNode clean = ObjectSanitizer.sanitize(CanonicalJson.of(object), key);
        return OwnershipStamper.stamp(
                new UnstampedCopy(key, key, ORIGIN, "v1", options, false, CanonicalJson.of(clean)), clean, HUB_ID);
    }

    /** An object as a policy sees it, on a hub that has no record of a Helm release. */
    public static SelectionCandidate subject(HubObject object, ApiResource resource, HubObject namespace) {
        return MatchingPolicies.candidate(
                object, resource, namespace, MatchResult.NO, (release, any) -> HelmRecords.Answer.UNCONFIRMED);
    }
}
