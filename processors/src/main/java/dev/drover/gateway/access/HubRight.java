package dev.drover.gateway.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.pull.format.MailboxNames;

/** A right on the hub, as a SubjectAccessReview names it. An empty namespace or name stands for all. */
public record HubRight(String verb, String group, String resource, String subresource, String namespace, String name) {
    /** What it takes to read every mailbox, and so every copy of every edge that has an agent. */
    public static final HubRight READ_ALL_COPIES =
            new HubRight("list", MailboxNames.WORKS.kind().group(), MailboxNames.WORKS.plural(), "", "", "");

    /** What it takes to read an edge through the gateway, or every edge if the name is empty. */
    public static HubRight toProxy(String edge) {
        return new HubRight("get", Kind.EDGE.group(), "edgeclusters", "proxy", "", edge);
    }

    ObjectNode toResourceAttributes() {
        ObjectNode attributes =
                Json.object().put("verb", verb).put("group", group).put("resource", resource);
        return attributes
                .put("subresource", subresource)
                .put("namespace", namespace)
                .put("name", name);
    }

    /** Such as {@code list manifestworks.work.open-cluster-management.io}. */
    public String describe() {
        return verb + " " + resource + (group.isEmpty() ? "" : "." + group)
                + (subresource.isEmpty() ? "" : "/" + subresource)
                + (name.isEmpty() ? "" : " " + name)
                + (namespace.isEmpty() ? "" : " in " + namespace);
    }
}
