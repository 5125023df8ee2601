// A doubly linked list whose links live in its elements, so that it never allocates.
#pragma once

namespace glen::runtime {

template <typename T>
struct ListLinks {
  T* previous = nullptr;
  T* next = nullptr;
};

/// An element may be in one list at a time for each of its `ListLinks` members.
template <typename T, ListLinks<T> T::* Links>
class IntrusiveList {
public:
  /// Null if the list is empty, as is `back`.
  T* front() const { return first_; }
  T* back() const { return last_; }
  static T* after(const T& element) { return (element.*Links).next; }

  void pushFront(T& element) {
    element.*Links = {.previous = nullptr, .next = first_};
    backLinkOf(first_) = &element;
    first_ = &element;
  }

  void remove(T& element) {
    const auto [previous, next] = element.*Links;
    forwardLinkOf(previous) = next;
    backLinkOf(next) = previous;
  }

  T* popFront() {
    T* element = first_;
    if (element) remove(*element);
    return element;
  }

private:
  T*& forwardLinkOf(T* element) { return element ? (element->*Links).next : first_; }
  T*& backLinkOf(T* element) { return element ? (element->*Links).previous : last_; }

  T* first_ = nullptr;
  T* last_ = nullptr;
};

} // namespace glen::runtime
