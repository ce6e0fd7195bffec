package dev.drover.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Claim;
import dev.drover.model.Dialect;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.PolicySummary;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** The kinds of {@code drover.dev}. */
public final class DroverDialect implements Dialect {
    private static final String GROUP = Kind.EDGE.group();

    @Override
    public Set<Kind> policyKinds() {
        return Set.of(new Kind(GROUP, "Propagation"));
    }

    @Override
    public Policy policy(HubObject object) {
        return Propagation.of(object);
    }

    @Override
    public boolean excludes(HubObject object) {
        ObjectKey key = object.key();
        return key.kind().group().equals(GROUP)
                || (key.is(Kind.DEFINITION)
                        && key.name().replaceFirst("^[^.]*\\.", "").equals(GROUP));
    }

    @Override
    public void render(ObjectNode copy, List<Claim> claims) {
        claims.stream()
                .flatMap(claim -> claim.changes().stream())
                .forEach(change -> MergePatch.apply(copy, change.tree().path("merge")));
    }

    @Override
    public Set<String> savedChoice(HubObject policy) {
        return Set.copyOf(Json.strings(policy.status().tree().path("clusters")));
    }

    @Override
    public ObjectNode choiceAsStatus(Set<String> edges) {
        ObjectNode status = Json.object();
        edges.forEach(status.putArray("clusters")::add);
        return status;
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, Instant now) {
        return PropagationStatus.of(policy, summary, now);
    }
}
