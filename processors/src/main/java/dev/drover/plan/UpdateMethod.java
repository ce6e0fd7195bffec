package dev.drover.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Seen;
import java.util.Optional;

/**
 * Decides how an update is made. Nearly always that is one server-side apply. Otherwise the object is read first:
 *
 * <ul>
 *   <li>Fields that are left to the edge are sent back with the values that they have there, by {@link Blend}.
 *   <li>A {@link ClientSideMerge} replaces the apply where that would store an emptied map or list as null, would
 *       refuse a repeated key, would keep a field that the edge refuses beside the render's, or would undo what the
 *       edge's admission did to a Pod.
 *   <li>It also replaces the apply for a copy whose resource version keeps changing, since an apply has no other
 *       precondition that shows whether another process has written the copy meanwhile.
 *   <li>An apply removes only fields that an apply has set. So after such a merge, Drover's two entries in
 *       {@code managedFields} are made one before the next apply.
 * </ul>
 */
final class UpdateMethod {
    private final Fits fits;
    private final RepeatedKeys repeatedKeys;

    UpdateMethod(Fits fits, RepeatedKeys repeatedKeys) {
        this.fits = fits;
        this.repeatedKeys = repeatedKeys;
    }

    Action decide(ObjectKey key, Action.Update update, Sight sight) {
        Order.Put put = update.put();
        Seen copy = sight.copy();
        boolean isBusy = sight.feedback().isCopyBusy();
        boolean isMerged = key.is(Kind.POD)
                || isBusy
                || repeatedKeys.areIn(put)
                || !sight.feedback().obstructing().isEmpty()
                || (copy != null && fits.of(put, copy.shape().footprint()).empties());
        // No watch shows an object that is being adopted, so only a read tells whether the render empties a part of it.
        boolean mayEmpty = copy == null
                && (put.body().text().contains(":{}") || put.body().text().contains(":[]"));
        boolean isPatched = copy != null && copy.shape().traits().isPatched();
        if (!isMerged && !mayEmpty && !isPatched && put.terms().edgeOwned().isEmpty()) {
            return copy == null ? update : new Action.Update(put, update.uid(), copy.resourceVersion(), false, null);
        }
        if (!(sight.previous() instanceof Outcome.Found found)) {
            return sight.previous() instanceof Outcome.Absent
                    ? new Action.Wait(Action.Need.TIME, null)
                    : new Action.Inspect();
        }
        ObjectNode live = found.object().tree();
        if (!live.at("/metadata/uid").asText().equals(update.uid())) {
            return new Action.Wait(Action.Need.TIME, null); // The watch is behind.
        }
        String version = live.at("/metadata/resourceVersion").asText();
        Order.Put blended = Blend.of(put, live);
        if (isMerged || Fit.of(blended, Footprint.of(live)).empties()) {
            ClientSideMerge merge =
                    new ClientSideMerge(found.object(), sight.feedback().obstructing(), isBusy);
            return new Action.Update(blended, update.uid(), version, update.isAdoption(), merge);
        }
        return Optional.of(live)
                .filter(ManagedFields::isPatched)
                .flatMap(object -> ManagedFields.takeFrom(object, Marks.MANAGER::equals))
                .<Action>map(entries -> new Action.TakeOver(update.uid(), version, Json.write(entries)))
                .orElseGet(() -> new Action.Update(blended, update.uid(), version, update.isAdoption(), null));
    }
}
