package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/** The labels, annotations and names that identify Drover's objects. Clusters store them, so none may change. */
public final class Ownership {
    /** The field manager of every write. */
    public static final String MANAGER = "drover";

    /** Holds the ledgers, and on the hub the edges' credentials. */
    public static final String SYSTEM_NAMESPACE = "drover-system";

    /** Followed by a pull edge's name, the hub namespace that is its mailbox. */
    public static final String MAILBOX_PREFIX = "drover-edge-";

    /** Followed by an edge's name, the hub namespace that holds the mirrors of what is collected from that edge. */
    public static final String MIRROR_PREFIX = "drover-from-";

    /** Label: {@code install} made this object for the hub, so no policy selects it. */
    public static final String INSTALLED = "drover.dev/installed";

    /** Label: the id of the hub that owns the copy. */
    public static final String HUB = "drover.dev/hub";

    /** The prefix of a user route's id in {@link #HUB}. No hub's id has a dot, so no hub can mistake it for its own. */
    public static final String ROUTE = "route.";

    /** Label: the id of the hub that owned the object, and may take it back. */
    public static final String RELEASED_BY = "drover.dev/released-by";

    /** Annotation: the copy's own key. It exposes a child object that has merely inherited the copy's metadata. */
    public static final String OBJECT = "drover.dev/object";

    /** Annotation: the key of the hub object. */
    public static final String SOURCE = "drover.dev/source";

    /** Annotation: the hash of the rendered copy, without Drover's labels and annotations. */
    public static final String HASH = "drover.dev/hash";

    /** Annotation: whether the copy is deleted or released once no policy wants it. */
    public static final String REMOVAL = "drover.dev/removal";

    /** Annotation: the policies that wanted the copy when it was last written. A later policy is added. */
    public static final String POLICIES = "drover.dev/policies";

    /** Annotation: the hub's counter when the copy was last written. */
    public static final String COUNT = "drover.dev/count";

    /** Annotation: the UID of a Job on the hub. It stays when the copy is released. */
    public static final String SOURCE_UID = "drover.dev/source-uid";

    /** Annotation: a hash of the names of the fields that the copy goes without, since its edge does not know them. */
    public static final String OMITTED = "drover.dev/omitted";

    /** Annotation: the hashes of the parts of a Pod's spec that cannot change, as Drover rendered them. */
    public static final String POD_SPEC = "drover.dev/pod-spec";

    /** Annotation, in a mailbox only: the sync options with which the agent keeps the copy. */
    public static final String WORK_OPTIONS = "drover.dev/letter";

    /** The annotation by which a user lets a copy be deleted and created where it cannot be changed. */
    public static final String RECREATE = "drover.dev/recreate";

    /** The annotation by which {@code unjoin} leaves its request on an EdgeCluster. */
    public static final String UNJOIN = "drover.dev/unjoin";

    /** The annotation by which a user sets the deletion policy of a hub object's copies. */
    public static final String ON_REMOVAL = "drover.dev/on-removal";

    /** Not Drover's: the annotation in which Helm names an object's release. */
    public static final String HELM_RELEASE_NAME = "meta.helm.sh/release-name";

    /** Not Drover's: the annotation in which Helm names the namespace of an object's release. */
    public static final String HELM_RELEASE_NAMESPACE = "meta.helm.sh/release-namespace";

    /** Not Drover's: the annotation in which kubectl repeats the whole object, a Secret's data included. */
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    public static final List<String> LABELS = List.of(HUB, RELEASED_BY);
    public static final List<String> ANNOTATIONS =
            List.of(OBJECT, SOURCE, HASH, REMOVAL, POLICIES, COUNT, SOURCE_UID, OMITTED, POD_SPEC, WORK_OPTIONS);

    private Ownership() {}

    /** The edge whose mailbox would be in this namespace of the hub. */
    public static Optional<String> mailboxEdge(String namespace) {
        boolean isMailbox = namespace.startsWith(MAILBOX_PREFIX);
        return isMailbox ? Optional.of(namespace.substring(MAILBOX_PREFIX.length())) : Optional.empty();
    }

    /** The id of the hub that owns an object, if one does. */
    public static Optional<String> owner(JsonNode object) {
        String hub = label(object, HUB);
        boolean isOwn = annotation(object, OBJECT).equals(ObjectKey.of(object).id());
        return hub.isEmpty() || !isOwn ? Optional.empty() : Optional.of(hub);
    }

    public static boolean isOwnedBy(String hubId, JsonNode object) {
        return owner(object).filter(hubId::equals).isPresent();
    }

    /** The empty string if it is absent. */
    public static String label(JsonNode object, String key) {
        return object.path("metadata").path("labels").path(key).asText();
    }

    /** The empty string if it is absent. */
    public static String annotation(JsonNode object, String key) {
        return object.path("metadata").path("annotations").path(key).asText();
    }
}
