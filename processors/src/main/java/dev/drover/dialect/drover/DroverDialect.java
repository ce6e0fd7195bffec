package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyRequest;
import dev.drover.core.fields.JsonPatches;
import dev.drover.core.team.Teams;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectContext;
import dev.drover.spi.DialectKind;
import dev.drover.spi.Policy;
import dev.drover.spi.PolicySummary;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutProgress;
import dev.drover.status.rules.PolicyStatus;
import dev.drover.status.rules.RevisionHistoryCodec;
import dev.drover.status.rules.RolloutStatusCodec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The dialect of Drover's own API, {@code drover.dev}, with Propagation and TeamPropagation. Every hub serves it. */
public final class DroverDialect implements Dialect {
    private static final String GROUP = Kind.EDGE.group();

    @Override
    public String name() {
        return "drover";
    }

    @Override
    public List<DialectKind> kinds() {
        return List.of(
                new DialectKind(Kind.PROPAGATION, "propagations", DialectKind.Role.POLICY),
                new DialectKind(Kind.TEAM_PROPAGATION, "teampropagations", DialectKind.Role.POLICY),
                new DialectKind(Kind.EDGE_GRANT, "edgegrants", DialectKind.Role.CONTROL),
                new DialectKind(Kind.ROLLOUT_REQUEST, "rolloutrequests", DialectKind.Role.INFORMATIONAL));
    }

    @Override
    public Policy policy(HubObject object) {
        return Propagation.of(object);
    }

    @Override
    public String nameOf(ObjectKey policy) {
        return policy.isNamespaced() ? policy.namespace() + "/" + policy.name() : policy.name();
    }

    @Override
    public boolean excludes(HubObject object) {
        ObjectKey key = object.key();
        return key.kind().group().equals(GROUP)
                || (key.is(Kind.CRD) && key.name().replaceFirst("^[^.]*\\.", "").equals(GROUP));
    }

    @Override
    public void render(ObjectNode copy, CanonicalJson source, List<CopyRequest> requests) {
        Placeholders.Expander expander = new Placeholders.Expander(copy);
        OverrideBudget budget = new OverrideBudget();
        for (CopyRequest request : requests) {
            Runnable charge = Teams.isTeamPolicy(request.policy()) ? () -> budget.charge(copy) : () -> {};
            try {
                for (CanonicalJson each : request.overrides()) {
                    JsonNode change = each.tree();
                    charge.run();
                    MergePatch.apply(copy, change.path("merge"));
                    JsonPatches.apply(copy, change.path("patch"), charge);
                    Optional.ofNullable(change.get(Placeholders.CHANGE)).ifPresent(expander::apply);
                }
            } catch (DroverException failure) {
                throw new DroverException("an override of " + request.policy() + " fails: " + failure.getMessage());
            }
        }
    }

    @Override
    public Optional<RolloutProgress> savedProgress(HubObject policy) {
        return RolloutStatusCodec.read(policy.status().tree());
    }

    @Override
    public RevisionHistory savedHistory(HubObject policy) {
        return RevisionHistoryCodec.read(policy.status().tree());
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, DialectContext context, Instant now) {
        return PolicyStatus.of(policy, summary, now);
    }
}
