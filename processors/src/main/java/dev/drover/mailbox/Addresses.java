package dev.drover.mailbox;

import dev.drover.kube.ApiPaths;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.Resource;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where on the hub the parts of a mailbox are. Agents of every version look there, so none of it may change. */
public final class Addresses {
    public static final Resource WORKS = resource(Kind.WORK, "manifestworks", "v1");
    public static final Resource INDEXES = resource(Kind.INDEX, "mailboxindexes", "v1alpha1");
    public static final Resource LEASES = resource(new Kind("coordination.k8s.io", "Lease"), "leases", "v1");

    /** The name of a mailbox's index. */
    public static final String INDEX = "index";

    /** Followed by a number, the name of a ManifestWork of Drover's. */
    public static final String WORK_PREFIX = "copies-";

    /** The name of the agent's Lease, of its ClusterRole, and of the RoleBinding in each mailbox. */
    public static final String AGENT = "drover-agent";

    /** On each agent's Lease, so that the hub's side need not watch all the others. */
    public static final String LEASE_LABEL = "drover.dev/agent";

    private Addresses() {}

    private static Resource resource(Kind kind, String plural, String version) {
        return new Resource(kind, plural, List.of(), true, List.of(version), Set.of(), false);
    }

    public static String namespace(String edge) {
        return Marks.MAILBOX_PREFIX + edge;
    }

    /** The edge whose mailbox a namespace would be. */
    public static Optional<String> edge(String namespace) {
        return Optional.of(namespace)
                .filter(name -> name.startsWith(Marks.MAILBOX_PREFIX))
                .map(name -> name.substring(Marks.MAILBOX_PREFIX.length()));
    }

    /** The name of an agent's ServiceAccount, and of the Secret with its token. Both outlive a deleted mailbox. */
    public static String account(String edge) {
        return AGENT + "." + edge;
    }

    public static String collection(Resource resource, String edge) {
        return ApiPaths.collection(resource, resource.preferredVersion(), namespace(edge));
    }

    public static String object(Resource resource, String edge, String name) {
        return ApiPaths.object(
                resource.kind().apiVersion(resource.preferredVersion()), resource.plural(), namespace(edge), name);
    }
}
