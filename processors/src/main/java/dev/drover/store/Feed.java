package dev.drover.store;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Passes events from the watches to whichever endpoints consume them. Subscribers must not block. */
public final class Feed {
    private final List<Consumer<Event>> subscribers = new CopyOnWriteArrayList<>();

    public void subscribe(Consumer<Event> subscriber) {
        subscribers.add(subscriber);
    }

    public void unsubscribe(Consumer<Event> subscriber) {
        subscribers.remove(subscriber);
    }

    public void publish(Event event) {
        subscribers.forEach(subscriber -> subscriber.accept(event));
    }
}
