package dev.drover.state;

import java.util.function.Consumer;

/** The subscribers' side of a {@link ChangeBus}. A subscriber runs on the watch's thread, and must not block. */
public interface ChangeSource {
    void subscribe(Consumer<ChangeEvent> subscriber);

    void unsubscribe(Consumer<ChangeEvent> subscriber);
}
