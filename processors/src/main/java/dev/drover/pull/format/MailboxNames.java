package dev.drover.pull.format;

import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import java.util.List;
import java.util.Set;

/** The names and API paths of a mailbox's objects. Agents of every version use them, so none may change. */
public final class MailboxNames {
    public static final ApiResource WORKS = resource(Kind.MANIFEST_WORK, "manifestworks", "v1");
    public static final ApiResource INDEXES = resource(Kind.MAILBOX_INDEX, "mailboxindexes", "v1alpha1");
    public static final ApiResource LEASES = resource(new Kind("coordination.k8s.io", "Lease"), "leases", "v1");

    /** The name of a mailbox's index. */
    public static final String INDEX = "index";

    /** Followed by a number, the name of a ManifestWork of Drover's. */
    public static final String WORK_PREFIX = "copies-";

    /** The name of the agent's Lease, of its ClusterRole, and of the RoleBinding in each mailbox. */
    public static final String AGENT = "drover-agent";

    /** The label on each agent's Lease, so that the hub's side need not watch all other Leases. */
    public static final String LEASE_LABEL = "drover.dev/agent";

    private MailboxNames() {}

    private static ApiResource resource(Kind kind, String plural, String version) {
        return new ApiResource(kind, plural, List.of(), true, List.of(version), Set.of(), false);
    }

    public static String namespace(String edge) {
        return Ownership.MAILBOX_PREFIX + edge;
    }

    /** The name of an agent's ServiceAccount, and of the Secret with its token. Both outlive a deleted mailbox. */
    public static String account(String edge) {
        return AGENT + "." + edge;
    }

    public static String collection(ApiResource resource, String edge) {
        return ApiPaths.collection(resource, resource.preferredVersion(), namespace(edge));
    }

    public static String object(ApiResource resource, String edge, String name) {
        return ApiPaths.object(
                resource.kind().apiVersion(resource.preferredVersion()), resource.plural(), namespace(edge), name);
    }
}
