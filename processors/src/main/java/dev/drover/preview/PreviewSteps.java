package dev.drover.preview;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;

/** The pipeline's own steps, each of which has ended when it returns. None of them writes to a server. */
public interface PreviewSteps extends AutoCloseable {
    /** Has each policy choose its edges, and gives every copy that is wanted or held a record in the store. */
    void place();

    /** Gives the verdict on a copy and renders it. The order has passed no gate. */
    DesiredState order(CopyKey copy);

    /** How many threads should call {@link #order} at once. */
    int ordersAtOnce();

    /** Has the gates that look at a whole policy do so, now that each copy has been judged. */
    void review();

    /** What the gates leave of an order. */
    DesiredState pass(CopyKey copy, DesiredState desired);

    @Override
    void close();
}
