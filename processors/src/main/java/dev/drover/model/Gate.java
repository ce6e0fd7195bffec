package dev.drover.model;

/** A reason to hold an order back. Every order passes all gates on its way to delivery. */
@FunctionalInterface
public interface Gate {
    /** The same order, or one that holds it back: a {@link Order.Hold} or a {@link Order.Keep}. */
    Order pass(CopyKey copy, Order order);
}
