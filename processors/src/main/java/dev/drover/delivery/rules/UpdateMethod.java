package dev.drover.delivery.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DesiredState.Put;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.fields.ClientSideMerge;
import dev.drover.delivery.fields.DriftResult;
import dev.drover.delivery.fields.DriftResultCache;
import dev.drover.delivery.fields.EdgeOwnedMerge;
import dev.drover.delivery.fields.ManagedFields;
import dev.drover.delivery.fields.OwnedFieldSet;
import dev.drover.delivery.fields.RepeatedListKeys;
import dev.drover.delivery.rules.Action.Need;
import dev.drover.delivery.rules.Action.Wait;
import java.util.Optional;

/**
 * Chooses between server-side apply and a JSON patch for an update. Nearly every update is one server-side apply.
 * In these cases the object is read first:
 *
 * <ul>
 *   <li>Edge-owned fields are sent back with their live values, by {@link EdgeOwnedMerge}.
 *   <li>A {@link ClientSideMerge} replaces the apply where that would store an emptied map or list as null, would
 *       refuse a repeated key, would keep a field that the edge refuses beside the render's, or would undo what the
 *       edge's admission did to a Pod.
 *   <li>It also replaces the apply for a copy whose resource version keeps changing, since an apply has no other
 *       precondition that shows whether another process has written the copy meanwhile.
 *   <li>An apply removes only fields that an apply has set. So after such a merge, Drover's two entries in
 *       {@code managedFields} are merged before the next apply.
 * </ul>
 */
public record UpdateMethod(DriftResultCache driftResults, RepeatedListKeys repeatedKeys) {

    public Action decide(ObjectKey key, Action.Update update, PlannerInput input) {
        Put put = update.put();
        ObservedCopy copy = input.observed();
        boolean isBusy = input.feedback().isCopyBusy();
        boolean isMerged = key.is(Kind.POD)
                || isBusy
                || repeatedKeys.areIn(put)
                || !input.feedback().conflicting().isEmpty()
                || (copy != null
                        && driftResults.of(put, copy.spec().ownedFields()).empties());
        // No watch shows an object that is being adopted, so only a read tells whether the render empties a part of it.
        boolean mayEmpty = copy == null
                && (put.body().text().contains(":{}") || put.body().text().contains(":[]"));
        boolean isPatched = copy != null && copy.spec().traits().isPatched();
        if (!isMerged && !mayEmpty && !isPatched && put.options().edgeOwned().isEmpty()) {
            return copy == null ? update : new Action.Update(put, update.uid(), copy.resourceVersion(), false, null);
        }
        if (!(input.previous() instanceof RequestOutcome.Found found)) {
            return input.previous() instanceof RequestOutcome.Absent ? new Wait(Need.TIME, null) : new Action.Get();
        }
        ObjectNode live = found.object().tree();
        if (!live.at("/metadata/uid").asText().equals(update.uid())) {
            return new Wait(Need.TIME, null); // The watch is behind.
        }
        String version = live.at("/metadata/resourceVersion").asText();
        Put merged = EdgeOwnedMerge.of(put, live);
        if (isMerged || DriftResult.of(merged, OwnedFieldSet.of(live)).empties()) {
            ClientSideMerge merge =
                    new ClientSideMerge(found.object(), input.feedback().conflicting(), isBusy);
            return new Action.Update(merged, update.uid(), version, update.isAdoption(), merge);
        }
        return Optional.of(live)
                .filter(ManagedFields::isPatched)
                .flatMap(object -> ManagedFields.takeFrom(object, Ownership.MANAGER::equals))
                .<Action>map(entries -> new Action.TakeOverFields(update.uid(), version, Json.write(entries)))
                .orElseGet(() -> new Action.Update(merged, update.uid(), version, update.isAdoption(), null));
    }
}
