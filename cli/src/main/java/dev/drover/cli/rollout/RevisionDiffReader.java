package dev.drover.cli.rollout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.cli.hub.PolicyRolloutStatus.RevisionRow;
import dev.drover.cli.output.RevisionDiff;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.ledger.Ledger;
import dev.drover.preview.PlannedChange.Verb;
import dev.drover.render.rules.ObjectSanitizer;
import dev.drover.revision.RevisionStore;
import dev.drover.revision.RolloutConfigMaps;
import dev.drover.rollout.rules.Revision;
import java.util.Map;

/** Compares one stored revision of a policy with the stored revision before it. */
public record RevisionDiffReader(PolicyRolloutStatus status, RevisionStore store) {
    private static final Revision NOTHING = new Revision(Map.of());

    /** One of the two revisions that are compared. */
    private record Side(int number, Revision revision) {}

    /** Lists the policy's ConfigMaps in {@code drover-system}. */
    public static RevisionDiffReader of(BlockingKubeClient hub, PolicyRolloutStatus status) {
        if (!status.namespace().isEmpty()
                && hub.get(Ledger.CONFIG_MAPS + "?limit=1").code() == 403) {
            throw new DroverException("the content of revisions is stored in " + Ownership.SYSTEM_NAMESPACE
                    + ", which this account may not read; ask an admin, or leave out --revision for the list of them");
        }
        return new RevisionDiffReader(
                status,
                RevisionStore.of(
                        hub.listLabelled(Ledger.CONFIG_MAPS, RolloutConfigMaps.POLICY_UID, status.uid()).stream()
                                .map(item -> ((ObjectNode) item)
                                        .put("apiVersion", "v1")
                                        .put("kind", "ConfigMap"))
                                .map(HubObject::of)
                                .toList()));
    }

    public RevisionDiff read(int number) {
        Side after = side(status.requireRevision(number));
        Side before = status.revisions().stream()
                .filter(each -> each.revision() < number)
                .reduce((older, newer) -> newer)
                .map(this::side)
                .orElse(new Side(0, NOTHING));
        return new RevisionDiff(
                number,
                before.number(),
                after.revision().differences(before.revision()).stream()
                        .sorted()
                        .map(key -> change(key, before, after))
                        .toList());
    }

    private Side side(RevisionRow row) {
        return store.revision(row.digest())
                .filter(any -> store.isWhole(row.digest()))
                .map(revision -> new Side(row.revision(), revision))
                .orElseThrow(() -> status.lostRevision(row.revision()));
    }

    private RevisionDiff.Change change(ObjectKey key, Side before, Side after) {
        Verb verb = before.revision().has(key) ? Verb.UPDATE : Verb.CREATE;
        if (!after.revision().has(key)) {
            return RevisionDiff.Change.withoutContent(key, Verb.DELETE);
        }
        return key.is(Kind.SECRET)
                ? RevisionDiff.Change.withoutContent(key, verb)
                : RevisionDiff.Change.of(key, verb, version(key, before), version(key, after));
    }

    private RevisionDiff.Version version(ObjectKey key, Side side) {
        Revision.Entry entry = side.revision().entries().get(key);
        if (entry == null) {
            return new RevisionDiff.Version(CanonicalJson.EMPTY, CanonicalJson.EMPTY);
        }
        ObjectNode overrides = Json.object();
        entry.overrides()
                .forEach(digest -> overrides
                        .withArrayProperty("overrides")
                        .add(blob(digest, side).tree()));
        ObjectNode copy = ObjectSanitizer.sanitize(blob(entry.content(), side), key);
        return new RevisionDiff.Version(CanonicalJson.of(copy), CanonicalJson.of(overrides));
    }

    private CanonicalJson blob(String digest, Side side) {
        return store.read(digest).orElseThrow(() -> status.lostRevision(side.number()));
    }
}
