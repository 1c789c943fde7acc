# The groups that the language model sorts unfamiliar things into. The format is in
# docs/unfamiliar.md. `such_as` is shown to the model. `kept` describes, best first, where such
# things usually are. The robot uses the places of a home whose names are most like those.
version: 1

groups:
  chilled food: {such_as: [ham, lettuce, leeks], kept: [kitchen fridge]}
  fresh fruit: {such_as: [mango], kept: [kitchen counter, kitchen cupboard, kitchen table]}
  dry or tinned food: {such_as: [lentils, honey], kept: [kitchen cupboard, pantry shelf, kitchen cabinet]}
  wine or spirits: {such_as: [brandy], kept: [kitchen cupboard, kitchen cabinet, living room cabinet]}
  cookware or crockery: {such_as: [saucer, blender], kept: [kitchen cupboard, kitchen cabinet, kitchen shelf]}
  kitchen utensil: {such_as: [ladle, peeler], kept: [kitchen drawer, kitchen cupboard, kitchen cabinet]}
  wrap or kitchen linen: {such_as: [cling film, fridge boxes, pot holder], kept: [kitchen drawer, kitchen cupboard, kitchen cabinet]}
  clothing: {such_as: [jeans, necktie], kept: [bedroom wardrobe, bedroom chest of drawers, bedroom cabinet, closet shelf]}
  dirty laundry: {such_as: [stained blouse, smelly socks], kept: [bathroom laundry basket, utility room hamper]}
  luggage or bag: {such_as: [holdall, satchel], kept: [bedroom wardrobe, closet shelf, storage room shelf]}
  sofa cushion: {such_as: [bolster], kept: [living room sofa, bedroom wardrobe, closet shelf]}
  bedding or towel: {such_as: [pillowcase, bath sheet], kept: [bedroom wardrobe, closet shelf, bedroom chest of drawers, bathroom cabinet]}
  footwear: {such_as: [clogs], kept: [hall shoe rack, bedroom wardrobe, closet shelf]}
  toiletry or grooming item: {such_as: [deodorant, cotton buds, hair clips, electric shaver, soap dish], kept: [bathroom cabinet, bathroom shelf, bathroom counter]}
  medicine: {such_as: [cough syrup, bandage], kept: [bathroom cabinet, kitchen cupboard]}
  household cleaner: {such_as: [oven cleaner, duster], kept: [utility room cabinet, kitchen cupboard, bathroom cabinet]}
  fuel or solvent: {such_as: [turpentine, engine oil], kept: [garage cabinet, utility room cabinet, storage room cabinet]}
  tool or DIY supply: {such_as: [spanner, wall filler], kept: [garage cabinet, garage shelf, storage room shelf, utility room cabinet]}
  car or bike supply: {such_as: [chamois leather, tyre pump], kept: [garage shelf, garage cabinet, storage room shelf]}
  garden supply: {such_as: [weedkiller, trowel], kept: [garage cabinet, garage shelf, storage room shelf, utility room cabinet]}
  toy: {such_as: [rag doll, spinning top], kept: [nursery toy box, child's room shelf, playroom shelf]}
  stationery: {such_as: [stapler, envelopes], kept: [study desk, study filing cabinet, home office shelf]}
  document: {such_as: [birth certificate, payslip], kept: [study filing cabinet, study desk, home office cabinet]}
  reading matter: {such_as: [dictionary, comic], kept: [living room bookshelf, study shelf]}
  computer accessory: {such_as: [webcam, usb cable], kept: [study desk, home office shelf]}
  audio or video device: {such_as: [games console, dvd], kept: [living room tv stand, living room shelf]}
  sports or camping gear: {such_as: [tennis racket, tent], kept: [garage shelf, garage cabinet, storage room shelf, closet shelf]}
  game or puzzle: {such_as: [chess set, dominoes], kept: [living room bookshelf, nursery toy box, study shelf]}
  hobby item: {such_as: [stamp album, harmonica], kept: [living room bookshelf, study shelf, study filing cabinet]}
  baby care: {such_as: [nappies], kept: [bathroom cabinet, nursery chest of drawers]}
  pet supply: {such_as: [cat litter, dog lead], kept: [garage shelf, utility room shelf, kitchen cupboard]}
  ornament: {such_as: [vase, photo frame], kept: [living room shelf, living room table]}
  personal belonging: {such_as: [wristwatch, wallet, sleep mask], kept: [bedroom nightstand, bedroom chest of drawers, hall table]}
  battery or small spare: {such_as: [fuse, coin cell, lantern], kept: [kitchen drawer, garage cabinet, study filing cabinet]}
  rubbish: {such_as: [orange peel, broken plate, used tissue, sawdust, half-eaten sandwich, old tea leaves], kept: [kitchen bin]}
