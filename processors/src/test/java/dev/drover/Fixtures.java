package dev.drover;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.drover.model.Catalog;
import dev.drover.model.Document;
import dev.drover.model.HelmRecords;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
import dev.drover.model.Terms;
import dev.drover.placement.Selection;
import dev.drover.render.Cleaner;
import dev.drover.render.Draft;
import dev.drover.render.Sealer;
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
    public static final Terms REFUSE = new Terms(false, Removal.DELETE, false, false);
    public static final Kind CONFIG_MAP = new Kind("", "ConfigMap");
    public static final Kind DEPLOYMENT = new Kind("apps", "Deployment");
    public static final Kind PROPAGATION = new Kind("drover.dev", "Propagation");

    public static final Order.Origin ORIGIN =
            new Order.Origin("uid-1", List.of(new ObjectKey(PROPAGATION, "", "p")), false);

    private Fixtures() {}

    /** The tags of a copy that names the policy of {@link #ORIGIN}. */
    public static final Document TAGS = Document.of(yaml("metadata: {annotations: {%s: '%s'}}"
            .formatted(Marks.POLICIES, ORIGIN.policies().get(0).id())));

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

    public static Resource resource(Kind kind, boolean isNamespaced, String... shortNames) {
        String plural = kind.name().toLowerCase(Locale.ROOT) + "s";
        return new Resource(
                kind, plural, List.of(shortNames), isNamespaced, List.of("v1"), Set.of("list", "delete"), true);
    }

    public static Catalog catalog(Resource... resources) {
        return new Catalog(Stream.of(resources).collect(Collectors.toMap(Resource::kind, each -> each)), Set.of());
    }

    /** The order for an object as the hub's server wrote it. */
    public static Order.Put put(ObjectNode object, Terms terms) {
        ObjectKey key = ObjectKey.of(object);
        ObjectNode clean = Cleaner.clean(Document.of(object), key);
        return Sealer.seal(new Draft(key, key, ORIGIN, "v1", terms, false, Document.of(clean)), clean, HUB_ID);
    }

    /** An object as a policy sees it, on a hub that has no record of a Helm release. */
    public static Subject subject(HubObject object, Resource resource, HubObject namespace) {
        return Selection.subject(object, resource, namespace, (release, any) -> HelmRecords.Answer.UNCONFIRMED);
    }
}
