package schedule

import "container/heap"

// minHeap is a priority queue: items[0] is the least.
type minHeap[T any] struct {
	items []T
	less  func(a, b T) bool
}

func (q *minHeap[T]) push(item T) { heap.Push(q, item) }
func (q *minHeap[T]) pop() T      { return heap.Pop(q).(T) }

func (q *minHeap[T]) Len() int           { return len(q.items) }
func (q *minHeap[T]) Less(i, j int) bool { return q.less(q.items[i], q.items[j]) }
func (q *minHeap[T]) Swap(i, j int)      { q.items[i], q.items[j] = q.items[j], q.items[i] }
func (q *minHeap[T]) Push(item any)      { q.items = append(q.items, item.(T)) }

func (q *minHeap[T]) Pop() any {
	last := len(q.items) - 1
	item := q.items[last]
	clear(q.items[last:])
	q.items = q.items[:last]
	return item
}

// shift removes and returns the first item of a list that is not empty.
func shift[T any](list *[]T) T {
	first := (*list)[0]
	*list = (*list)[1:]
	return first
}
