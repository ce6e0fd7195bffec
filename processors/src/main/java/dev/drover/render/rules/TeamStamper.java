package dev.drover.render.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.SyncOptions;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.core.team.TeamRights;
import dev.drover.core.team.Teams;

/** Adds to a rendered copy what a team's EdgeGrant demands. It runs after all overrides, so that none can undo it. */
final class TeamStamper {
    private TeamStamper() {}

    /** Changes the copy, and returns its options. Throws if the copy would make others look like Drover's copies. */
    static SyncOptions stamp(ObjectNode copy, ObjectKey key, SyncOptions options, String hubId) {
        TeamRights rights = options.team();
        if (rights == null || Teams.isBinding(key)) {
            return options;
        }
        ObjectNode metadata = copy.withObjectProperty("metadata");
        if (key.is(Kind.NAMESPACE)) {
            metadata.withObjectProperty("labels")
                    .put(Teams.NAMESPACE_LABEL, hubId)
                    .put(PodSecurityLevel.LABEL, rights.podSecurity().text());
            return options;
        }
        // A StatefulSet's pods and claims have names that are known in advance. With this annotation in its template,
        // one could pass for a copy, and a false counter on it would stop all delivery to the edge.
        if (copy.findValue(Ownership.OBJECT) != null) {
            throw new DroverException(
                    "a team's object may not pass the annotation " + Ownership.OBJECT + " on to others");
        }
        if (!Teams.confersRights(key.kind())) {
            return options;
        }
        // A released Role or RoleBinding would outlast the rights with which the team made it.
        metadata.withObjectProperty("annotations").put(Teams.ROLE_ANNOTATION, rights.roleDigest());
        return options.with(DeletionPolicy.DELETE);
    }
}
